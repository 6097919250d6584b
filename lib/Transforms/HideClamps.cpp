// ptxas (CUDA 13.0, sm_90 and sm_100) makes one instruction of `max(0, min(i, n))`. It also answers
// `min(i, n) == n` with the predicate that says which operand `min` chose. Where both apply, that
// predicate ignores the clamp at zero, and is wrong.
//
// NVVM makes such clamps from many spellings, so a flow-insensitive taint analysis finds every
// integer that may come from one. Where it meets a test that may become an equality, it first goes
// through an instruction that changes nothing and that neither compiler sees through.

#include "Transforms/HideClamps.h"

#include "Support/Ranges.h"
#include "Transforms/Passes.h"
#include "Transforms/Taint.h"

namespace brookc::transforms {
namespace {

using namespace ir;

using Sources = Taint::Sources;
using Tests = Taint::Tests;

bool isCallOf(const Expr &expr, std::initializer_list<std::string_view> names) {
  return expr.op == Op::CallBuiltin && std::ranges::count(names, expr.builtin->name);
}

/// Whether `value` is what a `min` or `max` that is spelled as a choice under `tests` could yield.
bool isCandidate(const Expr &value, const Tests &tests) {
  if (value.op == Op::Convert)
    return isCandidate(value[0], tests);
  bool isOperand = false;
  for (const Expr *test : tests)
    forEachNode(*test, [&](const Expr &node) { isOperand |= areEqual(node, value); });
  const Variable *root = rootOf(value);
  return !tests.empty() && (isOperand || isOneOf(value.op, {Op::Literal, Op::Zero}) ||
                            (root && !root->isStreamArray()));
}

// What a value may be computed from.
constexpr Sources ordering = 1; ///< The test of two integers that a clamp makes.
constexpr Sources clamp = 2;
constexpr Sources minimum = 4; ///< `m & ~(m >> 31)` makes a clamp of it.

class Clamps : public Taint {
public:
  Sources of(const Expr &expr) const override {
    if (expr.type.isReal() || kindOf(expr.op) == OpKind::Equality || expr.op == Op::Opaque)
      return 0;
    if (kindOf(expr.op) == OpKind::Ordering)
      return expr[0].type.isInteger() ? ordering : 0;
    if (isCallOf(expr, {"max", "clamp"}))
      return clamp;
    if (expr.op == Op::Variable)
      return heldBy(expr.variable);
    if (expr.op == Op::Call)
      return heldBy(expr.callee);
    if (kindOf(expr.op) == OpKind::Part)
      return of(expr[0]);
    if (expr.op == Op::Select) {
      const Tests tests = isRelevant(expr[0]) ? Tests{&expr[0]} : Tests{};
      return chosen(expr[1], tests) | chosen(expr[2], tests);
    }
    Sources sources = isCallOf(expr, {"min"}) ? minimum : 0;
    for (const Expr &operand : expr.operands)
      sources |= of(operand);
    return expr.op == Op::ShiftRight && sources & minimum ? sources | clamp : sources;
  }

protected:
  bool isRelevant(const Expr &test) const override { return of(test) & ordering; }

  Sources chosen(const Expr &value, const Tests &tests) const override {
    return of(value) | (!value.type.isReal() && isCandidate(value, tests) ? clamp : 0);
  }
};

/// The orderings that could add up to an equality, as in `a < b || a > b`: those between two
/// integers that are no literals, outside the conditions of loops.
Tests orderingsIn(const Function &function) {
  Tests orderings;
  forEachStmt(function.body, [&](const Stmt &stmt) {
    if (stmt.value && !isLoop(stmt))
      forEachNode(*stmt.value, [&](const Expr &test) {
        if (kindOf(test.op) == OpKind::Ordering && test[0].type.isInteger() &&
            test[0].op != Op::Literal && test[1].op != Op::Literal)
          orderings.push_back(&test);
      });
  });
  return orderings;
}

/// Whether another of the orderings has an operand of `test`, in another relation.
bool isOrderedTwice(const Expr &test, const Tests &orderings) {
  return contains(orderings, &test) && std::ranges::any_of(orderings, [&](const Expr *other) {
           const bool sharesSide = areEqual((*other)[0], test[0]) || areEqual((*other)[1], test[1]);
           const bool swapsSide = areEqual((*other)[0], test[1]) || areEqual((*other)[1], test[0]);
           return (sharesSide && other->op != test.op) || (swapsSide && other != &test);
         });
}

/// Whether NVVM may make an equality of what `expr` does with that operand.
bool mayTestEquality(const Expr &expr, std::size_t operand, const Tests &orderings) {
  switch (kindOf(expr.op)) {
  case OpKind::Equality:
  case OpKind::Logical:
    return true;
  case OpKind::Ordering:
    return expr[0].type.isInteger() &&
           (!expr[0].type.isSigned() || isOrderedTwice(expr, orderings));
  default:
    return (expr.op == Op::Convert && expr.type.scalar == Scalar::Bool) ||
           (expr.op == Op::Select && operand == 0) || isCallOf(expr, {"abs", "any", "all"});
  }
}

} // namespace

std::vector<Expr *> findComparedClamps(std::span<Function *const> functions) {
  Clamps taint;
  taint.solve(functions);
  std::vector<Expr *> found;
  const auto clampedIn = [&](Expr &tested) -> Expr * {
    Expr *value = &tested;
    // NVVM compares ints that were widened or made real as they were before.
    while (value->op == Op::Convert && value->type.scalar >= Scalar::Long)
      value = &(*value)[0];
    const bool isWord = isOneOf(value->type.scalar, {Scalar::Int, Scalar::UInt});
    return value->type.isNumeric() && isWord && taint.of(*value) & clamp ? value : nullptr;
  };
  for (Function *function : functions) {
    const Tests orderings = orderingsIn(*function);
    forEachExpr(function->body, [&](Expr &expr) {
      for (auto [index, operand] : enumerate(expr.operands))
        if (Expr *value = mayTestEquality(expr, index, orderings) ? clampedIn(operand) : nullptr)
          found.push_back(value);
    });
    forEachStmt(function->body, [&](Stmt &stmt) {
      if (Expr *value = stmt.kind == StmtKind::Switch ? clampedIn(*stmt.value) : nullptr)
        found.push_back(value);
    });
  }
  return found;
}

void hideClamps(std::span<Function *> roots, const PassContext &context) {
  if (!context.options.avoidPtxasFlaws)
    return;
  for (Expr *value : findComparedClamps(reachableFrom(roots))) {
    const Type type = value->type;
    *value = makeExpr(Op::Opaque, type, std::move(*value));
  }
}

} // namespace brookc::transforms
