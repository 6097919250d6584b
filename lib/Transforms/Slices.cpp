#include "Transforms/Slices.h"

#include "IR/Places.h"

namespace brookc::transforms {
namespace {

using namespace ir;

/// In expression nodes: enough to step a pair of counters through rows and columns.
constexpr std::size_t alwaysCheap = 64;
constexpr std::size_t neverCheap = 1 << 20;

bool isStructure(const Stmt &stmt) { return isOneOf(stmt.kind, {StmtKind::Block, StmtKind::If}); }

} // namespace

VariableSet changesIn(const Stmt &stmt) {
  VariableSet changed = writesIn(stmt);
  forEachStmt(stmt, [&](const Stmt &inner) { changed.insert(inner.variable); });
  changed.erase(nullptr);
  return changed;
}

std::vector<Variable *> assignedFromOutside(const Stmt &stmt) {
  VariableSet written = writesIn(stmt);
  forEachStmt(stmt, [&](const Stmt &inner) { written.erase(inner.variable); });
  std::vector<Variable *> found;
  forEachExpr(stmt, [&](const Expr &expr) {
    if (written.erase(expr.variable))
      found.push_back(expr.variable);
  });
  return found;
}

void splitCommas(Stmt &body) {
  forEachStmt(body, [](Stmt &stmt) {
    if (stmt.kind != StmtKind::Evaluate || !stmt.value || stmt.value->op != Op::Comma)
      return;
    std::vector<Stmt> effects;
    for (Expr &effect : stmt.value->operands)
      effects.push_back(makeEvaluate(std::move(effect)));
    stmt = makeBlock(std::move(effects));
  });
}

std::vector<Stmt> takeEffects(Expr &condition) {
  std::vector<Stmt> effects;
  while (condition.op == Op::Comma) {
    for (Expr &effect : dropLast(condition.operands))
      effects.push_back(makeEvaluate(std::move(effect)));
    condition = Expr(std::move(condition.operands.back()));
  }
  return effects;
}

Slices::Slices(const Stmt &body) : cheap(std::max(alwaysCheap, countNodes(body) / 8)) {
  visit(body, {});
}

void Slices::visit(const Stmt &stmt, Sources control) {
  const auto read = [&](const Expr &node) {
    if (node.variable)
      control.variables.insert(node.variable);
    const bool isDear = node.op == Op::Call || node.op == Op::Comma || isStreamView(node) ||
                        (node.builtin && node.builtin->accuracy != Builtin::Instruction);
    control.cost += isDear ? neverCheap : 1;
  };
  if (isStructure(stmt)) {
    if (stmt.value)
      forEachNode(*stmt.value, read);
    for (const Stmt &inner : stmt.body)
      visit(inner, control);
    return;
  }
  const bool assignsWhole = stmt.kind == StmtKind::Evaluate && stmt.value &&
                            stmt.value->op == Op::Assign && (*stmt.value)[0].op == Op::Variable;
  if (assignsWhole)
    forEachNode((*stmt.value)[1], read);
  else
    forEachExpr(stmt, read);
  if (!stmt.body.empty() || (stmt.value && stmt.value->op == Op::When))
    control.cost += neverCheap;
  for (const Variable *changed : changesIn(stmt)) {
    sources[changed].variables.insert(control.variables.begin(), control.variables.end());
    sources[changed].cost += control.cost;
  }
}

VariableSet Slices::closure(VariableSet variables) const {
  for (std::vector pending(variables.begin(), variables.end()); !pending.empty();) {
    const auto found = sources.find(pending.back());
    pending.pop_back();
    if (found != sources.end())
      for (const Variable *source : found->second.variables)
        if (variables.insert(source).second)
          pending.push_back(source);
  }
  return variables;
}

bool Slices::isCheap(const VariableSet &variables) const {
  std::size_t cost = 0;
  for (const Variable *variable : variables)
    if (changes(variable))
      cost += variable->type.isNumeric() ? sources.at(variable).cost : neverCheap;
  return cost <= cheap;
}

VariableSet Slices::cheapRecurrences(const Variable &round) const {
  VariableSet recurrences;
  for (const auto &[variable, own] : sources) {
    if (own.cost > cheap)
      continue;
    VariableSet needed = closure(own.variables);
    if (needed.contains(variable) && !needed.contains(&round) && isCheap(needed)) {
      std::erase_if(needed, [&](const Variable *one) { return !changes(one); });
      recurrences.merge(needed);
    }
  }
  return recurrences;
}

void Slices::keep(Stmt &body, const VariableSet &variables) {
  const auto isNeeded = [&](const Stmt &stmt) {
    return std::ranges::any_of(changesIn(stmt),
                               [&](const Variable *one) { return variables.contains(one); });
  };
  if (body.kind == StmtKind::Block)
    std::erase_if(body.body, std::not_fn(isNeeded));
  for (Stmt &inner : body.body)
    if (isStructure(inner))
      keep(inner, variables);
}

} // namespace brookc::transforms
