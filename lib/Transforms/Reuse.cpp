#include "Transforms/Reuse.h"

#include "IR/Places.h"

namespace brookc::transforms {
namespace {

using namespace ir;

/// Stands for the length of a row, and for any other factor that is not known.
constexpr std::int64_t farApart = 1 << 12;
constexpr std::int64_t steepestSlope = 8, largestOffset = 1 << 20;

/// Subscripts are summed in another order than the guards tested, so this wraps.
Expr wrapping(Expr expr) {
  expr.cannotOverflow = false;
  return expr;
}

bool mentionsAny(const Expr &expr, const PerDimension<Variable *> &dimensions) {
  return std::ranges::any_of(dimensions, [&](const Variable *one) { return mentions(expr, *one); });
}

std::optional<AffineSubscript> affineForm(const Expr &expr, const PerDimension<Variable *> &over) {
  AffineSubscript form;
  if (expr.op == Op::InRange)
    return affineForm(expr[0], over);
  if (const auto value = constantOf(expr); value && std::abs(*value) <= largestOffset) {
    form.offset = *value;
    return form;
  }
  if (const auto found = std::ranges::find(over, expr.variable); found != over.end()) {
    form.slope[found - over.begin()] = 1;
    return form;
  }
  if (expr.op == Op::Add || expr.op == Op::Multiply) {
    std::optional<AffineSubscript> left = affineForm(expr[0], over);
    std::optional<AffineSubscript> right = affineForm(expr[1], over);
    if (!left || !right)
      return std::nullopt;
    if (expr.op == Op::Add) {
      for (const Dimension d : allDimensions)
        form.slope[d] = left->slope[d] + right->slope[d];
      return AffineSubscript{form.slope, left->offset + right->offset,
                             wrapping(left->base + right->base)};
    }
    const auto isFactor = [](const AffineSubscript &side) {
      return side.slope == PerDimension<std::int64_t>{} && constantOf(side.base) == 0;
    };
    if (!isFactor(*left))
      std::swap(left, right);
    const auto staysSmall = [&](std::int64_t slope) {
      return std::abs(slope * left->offset) <= steepestSlope;
    };
    if (isFactor(*left) && std::ranges::all_of(right->slope, staysSmall) &&
        std::abs(left->offset * right->offset) <= largestOffset) {
      for (const Dimension d : allDimensions)
        form.slope[d] = left->offset * right->slope[d];
      return AffineSubscript{form.slope, left->offset * right->offset,
                             wrapping(left->offset * right->base)};
    }
  }
  if (mentionsAny(expr, over))
    return std::nullopt;
  form.base = expr;
  return form;
}

/// Roughly how far it moves when an operand moves by one.
std::int64_t factorOf(const Expr &expr) {
  if (expr.op != Op::Multiply)
    return 1;
  return std::clamp<std::int64_t>(
      std::abs(constantOf(expr[0]).value_or(constantOf(expr[1]).value_or(farApart))), 1, farApart);
}

std::int64_t strideOf(const Expr &subscript, const Variable &dimension) {
  std::int64_t stride = subscript.variable == &dimension;
  for (const Expr &operand : subscript.operands)
    stride = std::max(stride, strideOf(operand, dimension));
  return std::min(stride * factorOf(subscript), farApart);
}

/// Finds a gather's pattern, and its affine subscripts.
class PatternMatcher {
public:
  PatternMatcher(const Reuse &reuse, ClosedGather &gather) : reuse(reuse), gather(gather) {}

  void run() {
    gather.pattern = gather.gather;
    bool isAffine = true;
    for (Expr &subscript : dropFirst(gather.pattern.operands)) {
      const std::size_t first = parts.size();
      if (!take(subscript, 1)) {
        isAffine = false;
        search(subscript, 1);
      }
      std::ranges::sort(dropFirst(parts, first), {},
                        [](const Part &part) { return std::pair(-part.stride, part.form.slope); });
    }
    if (parts.size() > reuse.coordinates.size() || (!isAffine && repeatsDimension()))
      return;
    for (auto [part, coordinate] : zip(parts, reuse.coordinates)) {
      *part.place = makeReference(*coordinate);
      gather.affine.push_back(std::move(part.form));
    }
  }

private:
  struct Part {
    Expr *place;
    AffineSubscript form;
    std::int64_t stride;
  };

  bool take(Expr &expr, std::int64_t stride) {
    std::optional<AffineSubscript> form = affineForm(expr, reuse.dimensions);
    if (form)
      parts.push_back({&expr, std::move(*form), stride});
    return form.has_value();
  }

  /// The guards know nothing of other coordinates than the elements' own.
  void search(Expr &expr, std::int64_t stride) {
    while (expr.op == Op::InRange)
      expr = Expr(expr[0]);
    expr.cannotOverflow = false;
    for (Expr &operand : expr.operands)
      if (!mentionsAny(operand, reuse.dimensions) || !take(operand, stride * factorOf(expr)))
        search(operand, std::min(stride * factorOf(expr), farApart));
  }

  /// As `x / 8 * n + x % 8` does. A window over both would be mostly waste.
  bool repeatsDimension() const {
    return std::ranges::any_of(allDimensions, [&](Dimension d) {
      return std::ranges::count_if(parts, [&](const Part &part) { return part.form.slope[d]; }) > 1;
    });
  }

  const Reuse &reuse;
  ClosedGather &gather;
  std::vector<Part> parts;
};

/// Writes the gathers of some statements over the dimensions, and over variables that are the same
/// throughout those statements and for all elements.
class Closer {
public:
  Closer(Reuse &reuse, const Function &function, const Uniformity &uniformity, const Expr &origin,
         bool isLoopBody)
      : reuse(reuse), uniformity(uniformity), origin(origin), hasCell(function.has(Role::Cell)),
        isLoopBody(isLoopBody) {}

  void search(std::span<Stmt> statements) {
    for (const Stmt &stmt : statements)
      changing.merge(writesIn(stmt));
    for (Stmt &stmt : statements)
      forEachStmt(stmt, [&](const Stmt &inner) {
        if (inner.variable && changing.insert(inner.variable).second && inner.value)
          define(*inner.variable, *inner.value);
      });
    for (Stmt &stmt : statements)
      visit(stmt, /*isConditional=*/false);
  }

private:
  void define(const Variable &variable, Expr value) {
    constexpr std::size_t largestDefinition = 64; // In expression nodes.
    if (variable.type == Scalar::Int && close(value) &&
        countNodes(makeEvaluate(value)) <= largestDefinition)
      definitions[&variable] = std::move(value);
  }

  bool close(Expr &expr) const {
    const Variable *whole = expr.op == Op::Swizzle ? expr[0].variable : nullptr;
    const bool isPlace =
        whole && expr.type == Scalar::Int &&
        (hasCell ? whole->role == Role::Cell : whole->role == Role::Position && !whole->standsFor);
    if (isPlace) {
      const unsigned axis = expr.components[0];
      expr = axis <= Row ? makeReference(*reuse.dimensions[axis]) : part(origin, axis);
      return true;
    }
    if (const auto defined = definitions.find(expr.variable); defined != definitions.end()) {
      expr = defined->second;
      return true;
    }
    return expr.op != Op::Call && !uniformity.varies(expr.variable) &&
           !changing.contains(expr.variable) &&
           std::ranges::all_of(expr.operands, [&](Expr &operand) { return close(operand); });
  }

  void visit(Stmt &stmt, bool isConditional) {
    if (isLoop(stmt) && !isLoopBody)
      return;
    if (stmt.value)
      visit(*stmt.value, isConditional);
    for (Stmt &inner : stmt.body)
      visit(inner, isConditional || !uniformity.isUniform(stmt));
  }

  void visit(Expr &expr, bool isConditional) {
    if (isGather(expr)) {
      Expr closed = expr;
      if (close(closed) && (!isLoopBody || mentions(closed, *reuse.dimensions[Round])))
        return add(std::move(closed), expr, isConditional);
    }
    const bool branches = isOneOf(expr.op, {Op::Select, Op::And, Op::Or, Op::When});
    // What a callee takes by reference must stay where it is.
    for (auto [i, operand] : enumerate(expr.operands))
      if (expr.op != Op::Call || !expr.callee->parameters[i]->isByReference())
        visit(operand, isConditional || (branches && i > 0));
  }

  void add(Expr closed, Expr &use, bool isConditional) {
    for (ClosedGather &known : reuse.gathers) {
      if (areEqual(known.gather, closed)) {
        known.isConditional |= isConditional;
        return known.uses.push_back(&use);
      }
    }
    ClosedGather &added =
        reuse.gathers.emplace_back(ClosedGather{std::move(closed), {&use}, isConditional});
    for (const Expr &subscript : dropFirst(added.gather.operands))
      for (const Dimension d : allDimensions)
        added.stride[d] = added.stride[d] ? farApart : strideOf(subscript, *reuse.dimensions[d]);
    PatternMatcher(reuse, added).run();
  }

  Reuse &reuse;
  const Uniformity &uniformity;
  const Expr &origin;
  const bool hasCell, isLoopBody;
  VariableSet changing;
  std::unordered_map<const Variable *, Expr> definitions;
};

} // namespace

bool isGather(const Expr &expr) {
  return expr.op == Op::Index && expr[0].op == Op::Variable &&
         expr[0].variable->role == Role::Gather && !expr.type.isArray();
}

bool ClosedGather::isStrided() const {
  const auto isDense = [&](Dimension d) { return follows(d) && stride[d] <= steepestSlope; };
  return stride[Column] > steepestSlope && (isDense(Row) || isDense(Round));
}

bool ClosedGather::isTranslationOf(const ClosedGather &other) const {
  const auto areParallel = [](const AffineSubscript &a, const AffineSubscript &b) {
    return a.slope == b.slope && areEqual(a.base, b.base);
  };
  return !affine.empty() && areEqual(pattern, other.pattern) &&
         std::ranges::equal(affine, other.affine, areParallel);
}

Reuse::Reuse(Module &module, Function &function, const Uniformity &uniformity, const Expr &origin,
             const CanonicalLoop *loop) {
  for (Variable *&dimension : dimensions)
    dimension = &module.addVariable({generated("dimension"), Scalar::Int});
  for (Variable *&coordinate : coordinates)
    coordinate = &module.addVariable({generated("coordinate"), Scalar::Int});
  Closer closer(*this, function, uniformity, origin, /*isLoopBody=*/loop != nullptr);
  if (loop) {
    dimensions[Round] = loop->counter;
    closer.search(loop->body().body);
    return;
  }
  const auto isPrologue = [](const Stmt &stmt) {
    bool gathers = false;
    forEachExpr(stmt, [&](const Expr &expr) { gathers |= isGather(expr); });
    return stmt.kind == StmtKind::Declare && !gathers;
  };
  std::vector<Stmt> &statements = function.body.body;
  prologue = std::ranges::find_if_not(statements, isPrologue) - statements.begin();
  closer.search(dropFirst(statements, prologue));
}

std::vector<std::vector<const ClosedGather *>> Reuse::translationSets() const {
  std::vector<std::vector<const ClosedGather *>> sets;
  for (const ClosedGather &gather : gathers) {
    const auto set = std::ranges::find_if(
        sets, [&](const auto &members) { return gather.isTranslationOf(*members.front()); });
    (set == sets.end() ? sets.emplace_back() : *set).push_back(&gather);
  }
  return sets;
}

} // namespace brookc::transforms
