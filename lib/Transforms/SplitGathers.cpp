// A boundary condition such as `if (x > 0) left -= 1` reaches a subscript as `x - [x > 0]`, which
// is not affine. Each of its two cases is.

#include "IR/Builder.h"
#include "Transforms/Jumps.h"
#include "Transforms/Passes.h"
#include "Transforms/Reuse.h"

namespace brookc::transforms {
namespace {

using namespace ir;

constexpr std::int64_t longestStep = 4;

bool callsWith(const Expr &expr, std::string_view name, std::int64_t bound) {
  return expr.builtin && expr.builtin->name == name && constantOf(expr[1]) == bound;
}

/// The `min(max(e, 0), 1)` of which a subscript has a small multiple among its terms, or null.
Expr *indicatorIn(Expr &sum) {
  if (callsWith(sum, "min", 1) && callsWith(sum[0], "max", 0))
    return &sum;
  if (sum.op == Op::Multiply && std::abs(constantOf(sum[0]).value_or(INT32_MAX)) <= longestStep)
    return indicatorIn(sum[1]);
  if (sum.op == Op::Add)
    for (Expr &term : sum.operands)
      if (Expr *found = indicatorIn(term))
        return found;
  return nullptr;
}

/// Splits on one indicator in each subscript, from the operand `first` on.
Expr split(Expr gather, std::size_t first) {
  if (first == gather.operands.size())
    return gather;
  Expr &subscript = gather[first];
  Expr bare = subscript.op == Op::InRange ? subscript[0] : subscript;
  if (!indicatorIn(bare))
    return split(std::move(gather), first + 1);
  subscript = std::move(bare); // Only the case that is taken was known to be in range.
  Expr *indicator = indicatorIn(subscript);
  Expr steps = (*indicator)[0][0] > 0;
  *indicator = makeInteger(1);
  Expr stepped = split(gather, first + 1);
  *indicator = makeInteger(0);
  const Type type = gather.type;
  return makeExpr(Op::Select, type, std::move(steps), std::move(stepped),
                  split(std::move(gather), first + 1));
}

} // namespace

void splitGathers(Function &function, const PassContext &) {
  if (hasLoop(function))
    return;
  forEachExpr(function.body, [](Expr &expr) {
    if (isGather(expr) && expr.type.isNumeric())
      expr = split(std::move(expr), 1);
  });
}

} // namespace brookc::transforms
