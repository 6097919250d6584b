#include "Transforms/Passes.h"

namespace brookc::transforms {

using namespace ir;

void contractMultiplies(Function &function, const PassContext &context) {
  if (!context.options.contract)
    return;
  forEachExpr(function.body, [](Expr &sum) {
    if ((sum.op != Op::Add && sum.op != Op::Subtract) || !sum.type.isReal())
      return;
    const bool productIsFirst = sum[0].op == Op::Multiply;
    if (!productIsFirst && sum[1].op != Op::Multiply)
      return;
    std::vector<Expr> operands = std::move(sum[productIsFirst ? 0 : 1].operands);
    operands.push_back(std::move(sum[productIsFirst ? 1 : 0]));
    if (sum.op == Op::Subtract) {
      Expr &negated = operands[productIsFirst ? 2 : 0];
      negated = makeExpr(Op::Negate, sum.type, std::move(negated));
    }
    sum = makeBuiltin("__fmuladd", std::move(operands));
  });
}

} // namespace brookc::transforms
