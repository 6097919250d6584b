#include "IR/Places.h"

namespace brookc::ir {

bool isStreamView(const Expr &expr) {
  if (expr.op == Op::Index)
    return expr.type.isArray() && isStreamView(expr[0]);
  return expr.op == Op::Variable && expr.variable->isStreamArray();
}

bool isInStream(const Expr &expr) {
  const Variable *root = rootOf(expr);
  return root && root->isStreamArray() && !isStreamView(expr);
}

Role homeOf(const Expr &place) {
  const Variable &root = *rootOf(place);
  return root.role == Role::Shared || root.role == Role::Global ? root.role : root.home;
}

bool isPublic(const Expr &place) {
  return rootOf(place)->role == Role::Scatter || homeOf(place) == Role::Shared;
}

bool isCheapToRepeat(const Expr &expr) {
  if (expr.op == Op::Swizzle || expr.op == Op::Member || expr.op == Op::Convert)
    return isCheapToRepeat(expr[0]);
  return expr.op == Op::Variable;
}

Expr extentOf(const Expr &index, unsigned operand) {
  const Type &base = index[0].type;
  if (!isStreamView(index[0]))
    return makeInteger(base.isArray() ? base.extents[operand - 1] : base.width);
  Expr extent{Op::Extent, Scalar::Int};
  extent.variable = rootOf(index);
  extent.axis = base.extents.size() - operand;
  return extent;
}

Expr makeRangeTest(Expr subscript, Expr extent) {
  return makeExpr(Op::Less, Scalar::Bool, makeConvert(std::move(subscript), Scalar::UInt),
                  makeConvert(std::move(extent), Scalar::UInt));
}

Expr makeGuarded(Expr condition, Expr effect) {
  const Type type = effect.type;
  if (!isAtomic(effect.op) || type.isVoid())
    return makeExpr(Op::When, {}, std::move(condition), std::move(effect));
  return makeExpr(Op::Select, type, std::move(condition), std::move(effect), Expr{Op::Zero, type});
}

} // namespace brookc::ir
