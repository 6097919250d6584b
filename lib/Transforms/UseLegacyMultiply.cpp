#include "Transforms/Passes.h"

namespace brookc::transforms {

using namespace ir;

void useLegacyMultiply(Function &function, const PassContext &context) {
  if (!context.options.legacyMultiply)
    return;
  forEachExpr(function.body, [](Expr &expr) {
    if (!expr.type.isReal())
      return;
    if (expr.op == Op::Multiply) {
      expr = makeBuiltin("__legacy_multiply", std::move(expr.operands));
    } else if (expr.builtin == findBuiltin("lerp")) {
      expr.builtin = findBuiltin("__legacy_lerp");
    } else if (expr.builtin == findBuiltin("dot")) {
      const Expr ones = makeConvert(makeReal(1, expr.type.scalar), expr[0].type);
      expr = makeBuiltin("dot", {makeBuiltin("__legacy_multiply", std::move(expr.operands)), ones});
    }
  });
}

} // namespace brookc::transforms
