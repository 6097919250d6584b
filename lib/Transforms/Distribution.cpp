#include "Transforms/Distribution.h"

#include "IR/Places.h"
#include "Transforms/Jumps.h"
#include "Transforms/Slices.h"

namespace brookc::transforms {
namespace {

using namespace ir;

/// A bit for each component. A struct or an array has all or none.
using Mask = unsigned;
constexpr Mask allComponents = 0xf;

Mask maskOf(const Expr &place) {
  if (place.op != Op::Swizzle || place[0].op != Op::Variable)
    return place.type.isNumeric() && place.op == Op::Variable ? (1U << place.type.width) - 1
                                                              : allComponents;
  Mask mask = 0;
  for (const unsigned component : place.components)
    mask |= 1U << component;
  return mask;
}

/// Whether a place is a variable or components of one, and so has a mask of its own.
bool isTracked(const Expr &place) {
  return (place.op == Op::Swizzle ? place[0] : place).op == Op::Variable;
}

/// Terms are also computed for rounds and arms that do not run, where a loop may never end.
bool canSpeculate(const Function &callee) { return !hasEffects(callee) && !hasLoop(callee); }

/// There, too, the program's own counters are out of range, and its tests do not guard an array.
void restoreClamps(Stmt &speculated, const Slices &slices) {
  forEachExpr(speculated, [&](Expr &access) {
    if (access.op != Op::Index)
      return;
    for (Expr &subscript : dropFirst(access.operands)) {
      bool isUnsafe = !isStreamView(access[0]);
      forEachNode(subscript, [&](const Expr &node) { isUnsafe |= slices.changes(node.variable); });
      if (subscript.op == Op::InRange && isUnsafe)
        subscript = Expr(std::move(subscript[0]));
    }
  });
}

/// Walks a round in order. A value is independent if it is computed from the counters, from what
/// the loop does not change, and from independent values that this round has assigned.
class Splitter {
public:
  Splitter(Module &module, const Slices &slices, const VariableSet &counters, const Variable &round,
           std::vector<Variable *> &terms)
      : b(module, {}), slices(slices), counters(counters), round(round), terms(terms) {
    for (const Variable *counter : counters)
      independent[counter] = allComponents;
  }

  /// Gives the independent part of `stmt`, and leaves the rest in it.
  Stmt split(Stmt &stmt) {
    Stmt part = b.blockOf([&] { visit(stmt); });
    available.clear();
    return part;
  }

private:
  bool isIndependent(const Expr &expr) const {
    if (kindOf(expr.op) == OpKind::Effect && (expr.op != Op::Call || !canSpeculate(*expr.callee)))
      return false;
    if (isTracked(expr)) {
      const Variable *variable = rootOf(expr);
      return !slices.changes(variable) || (maskOf(expr) & ~lookup(independent, variable)) == 0;
    }
    return std::ranges::all_of(expr.operands, [&](const Expr &one) { return isIndependent(one); });
  }

  bool changes(const Expr &expr) const {
    return expr.variable == &round || slices.changes(expr.variable) ||
           std::ranges::any_of(expr.operands, [&](const Expr &one) { return changes(one); });
  }

  /// The ordered part has the counters too, and a term is not worth a splat.
  bool isWorthPassing(const Expr &expr) const {
    const Variable *root = isTracked(expr) ? rootOf(expr) : nullptr;
    const bool isSplat = expr.op == Op::Convert && expr[0].type.isScalar() && expr.type.isVector();
    return expr.type.isNumeric() && expr.op != Op::InRange && !isSplat && root != &round &&
           !counters.contains(root);
  }

  /// Replaces the largest independent values in `expr` by terms.
  void extractTerms(Expr &expr) {
    if (!changes(expr))
      return;
    if (!isWorthPassing(expr) || !isIndependent(expr)) {
      for (auto [i, operand] : enumerate(expr.operands))
        if (expr.op == Op::Assign && i == 0)
          extractFromPlace(operand);
        else
          extractTerms(operand);
      return;
    }
    auto known = std::ranges::find_if(
        available, [&](const auto &entry) { return areEqual(entry.first, expr); });
    if (known == available.end()) {
      Variable &term = *terms.emplace_back(&b.module.addVariable({generated("term"), expr.type}));
      b.assign(makeReference(term), expr);
      known = available.emplace(known, expr, &term);
    }
    expr = makeReference(*known->second);
  }

  void extractFromPlace(Expr &place) {
    if (place.op == Op::Variable)
      return;
    extractFromPlace(place[0]);
    for (Expr &subscript : dropFirst(place.operands))
      extractTerms(subscript);
  }

  void forget(const Stmt &stmt) {
    for (const Variable *variable : changesIn(stmt))
      independent.erase(variable);
  }

  /// `stmt` gives `value`, or zero, to `place`.
  void visitAssignment(Stmt &stmt, Expr &place, Expr *value) {
    const Variable *target = rootOf(place);
    if ((value && !isIndependent(*value)) || (!isTracked(place) && !isIndependent(place))) {
      if (value && value->op == Op::Call)
        forget(stmt);
      extractFromPlace(place);
      if (value)
        extractTerms(*value);
      independent[target] &= isTracked(place) ? ~maskOf(place) : 0;
      if (stmt.variable)
        b.append(makeDeclare(*stmt.variable));
      return;
    }
    Stmt original = stmt;
    if (value && !counters.contains(target)) {
      extractFromPlace(place);
      extractTerms(*value);
    }
    b.append(value && value->op == Op::Variable && isTracked(place) ? stmt : std::move(original));
    if (isTracked(place))
      independent[target] |= maskOf(place);
    available.clear();
  }

  /// An arm whose condition must wait for the rounds before is speculated.
  void visitIf(Stmt &choice) {
    Expr &condition = choice.value.value();
    const bool isDecided = isIndependent(condition);
    extractTerms(condition);
    if (!isDecided) {
      for (Stmt &arm : choice.body) {
        b.append(split(arm));
        forget(arm);
      }
      return;
    }
    Stmt part{.kind = StmtKind::If, .value = condition};
    auto other = independent;
    part.body.push_back(split(choice.body[0]));
    std::swap(independent, other);
    if (choice.body.size() == 2)
      part.body.push_back(split(choice.body[1]));
    for (auto &[variable, mask] : independent)
      mask &= lookup(other, variable);
    b.append(std::move(part));
  }

  void visit(Stmt &stmt) {
    if (stmt.kind == StmtKind::Block) {
      for (Stmt &inner : stmt.body)
        if (inner.kind == StmtKind::Block)
          b.append(split(inner));
        else
          visit(inner);
    } else if (stmt.kind == StmtKind::If) {
      visitIf(stmt);
    } else if (stmt.kind == StmtKind::Declare) {
      Expr place = makeReference(*stmt.variable);
      visitAssignment(stmt, place, stmt.value ? &*stmt.value : nullptr);
    } else if (stmt.kind == StmtKind::Evaluate && stmt.value && stmt.value->op == Op::Assign) {
      visitAssignment(stmt, (*stmt.value)[0], &(*stmt.value)[1]);
    } else {
      forget(stmt);
      forEachRoot(stmt, [&](Expr &root) { extractTerms(root); });
    }
  }

  Builder b;
  const Slices &slices;
  const VariableSet &counters;
  const Variable &round;
  std::vector<Variable *> &terms;
  std::unordered_map<const Variable *, Mask> independent;
  std::vector<std::pair<Expr, Variable *>> available; ///< Values that a term still holds.
};

/// The parameters, and the variables that `function` mentions outside `body`.
VariableSet seenOutside(const Function &function, const Stmt &body) {
  std::unordered_map<const Variable *, int> mentions;
  forEachExpr(function.body, [&](const Expr &expr) { ++mentions[expr.variable]; });
  forEachExpr(body, [&](const Expr &expr) { --mentions[expr.variable]; });
  VariableSet seen(function.parameters.begin(), function.parameters.end());
  std::erase_if(mentions, [](const auto &entry) { return entry.second == 0; });
  std::ranges::copy(std::views::keys(mentions), std::inserter(seen, seen.end()));
  return seen;
}

} // namespace

Distribution::Distribution(Module &module, const Function &function, const CanonicalLoop &loop)
    : ordered(loop.body()) {
  splitCommas(ordered);
  const Slices slices(ordered);
  VariableSet recurrences = slices.cheapRecurrences(*loop.counter);
  advance = ordered;
  independent = Splitter(module, slices, recurrences, *loop.counter, terms).split(ordered);

  VariableSet live = seenOutside(function, loop.body());
  live.insert(recurrences.begin(), recurrences.end());
  live = Slices(ordered).closure(std::move(live));
  Slices::keep(ordered, live);
  std::erase_if(terms, [&](const Variable *term) { return !live.contains(term); });

  const VariableSet needed = Slices(independent).closure({terms.begin(), terms.end()});
  Slices::keep(independent, needed);
  restoreClamps(independent, slices);
  scratch = assignedFromOutside(independent);
  std::erase_if(scratch, [&](Variable *variable) { return contains(terms, variable); });

  std::erase_if(recurrences, [&](const Variable *one) { return !needed.contains(one); });
  Slices::keep(advance, slices.closure(std::move(recurrences)));
  restoreClamps(advance, slices);
  counters = assignedFromOutside(advance);
}

unsigned Distribution::termBytes() const {
  unsigned bytes = 0;
  for (const Variable *term : terms)
    bytes += term->type.width * passedAs(term->type).size();
  return bytes;
}

Type passedAs(const Type &term) { return std::max(term.scalar, Scalar::Int); }

} // namespace brookc::transforms
