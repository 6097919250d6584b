#include "IR/Effects.h"
#include "Transforms/Guards.h"
#include "Transforms/Passes.h"

namespace brookc::transforms {
namespace {

using namespace ir;

/// The `i = i + 1` of `for (; i < n; i = i + 1)` cannot wrap, unless the body changes `i`. Nor can
/// a longer step, or one after `<=`, if the bound is a literal far from the largest int.
void markStep(Stmt &loop) {
  if (loop.kind != StmtKind::Loop || !loop.value || !loop.step || loop.step->op != Op::Assign)
    return;
  const Expr &counter = (*loop.step)[0];
  Expr &sum = (*loop.step)[1];
  const Expr &test = *loop.value;
  const bool rises = sum.op == Op::Add && (test.op == Op::Less || test.op == Op::LessEqual);
  const bool falls =
      sum.op == Op::Subtract && (test.op == Op::Greater || test.op == Op::GreaterEqual);
  if ((!rises && !falls) || !sum.type.isInteger() || sum[1].op != Op::Literal)
    return;
  const auto isSmall = [](const Expr &number) {
    return number.op == Op::Literal && number.integer > -(1 << 30) && number.integer < 1 << 30;
  };
  const bool stopsInTime =
      (sum[1].integer == 1 && (test.op == Op::Less || test.op == Op::Greater)) ||
      (sum[1].integer > 0 && isSmall(sum[1]) && isSmall(test[1]));
  sum.cannotOverflow |= stopsInTime && counter.op == Op::Variable &&
                        counter.variable->role == Role::Local && areEqual(sum[0], counter) &&
                        areEqual(test[0], counter) &&
                        !writesIn(loop.body[0]).contains(counter.variable);
}

/// The premises of a subscript that is in range cover each operation that it was made by.
void markExact(Expr &expr) {
  if (kindOf(expr.op) != OpKind::Arithmetic && expr.op != Op::Convert)
    return;
  expr.cannotOverflow = expr.op != Op::Convert && expr.type.isScalar() && expr.type.isInteger();
  for (Expr &operand : expr.operands)
    markExact(operand);
}

} // namespace

void proveRanges(Function &function, const PassContext &) {
  WholeNumbers numbers(function, /*isKernel=*/false);
  Guards guards(numbers.algebra);
  std::vector<std::pair<const Subscript *, int>> subscripts;
  for (const Subscript &subscript : numbers.subscripts)
    if (subscript.number && subscript.extent &&
        (*subscript.index)[subscript.operand].op != Op::Literal)
      subscripts.emplace_back(&subscript, guards.rangeOf(*subscript.number));

  const std::vector<schedule::Range> ranges = guards.ranges();
  for (const auto &[subscript, step] : subscripts) {
    const schedule::Range &range = ranges[step];
    if (!range || range->low < 0 || range->high >= subscript->extent.value().constant())
      continue;
    Expr &value = (*subscript->index)[subscript->operand];
    markExact(value);
    value = makeExpr(Op::InRange, Scalar::Int, std::move(value));
  }
  forEachStmt(function.body, markStep);
}

} // namespace brookc::transforms
