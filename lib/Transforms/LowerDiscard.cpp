#include "Transforms/Passes.h"

namespace brookc::transforms {
namespace {

using namespace ir;

bool discards(const Function &function) {
  return !function.parameters.empty() && function.parameters.back()->role == Role::Discarded;
}

} // namespace

void lowerDiscard(Function &function, const PassContext &context) {
  const auto flag = [&] {
    if (!discards(function))
      function.parameters.push_back(
          &context.module.addVariable({"discarded", Scalar::Bool, Role::Discarded}));
    return makeReference(*function.parameters.back());
  };
  Stmt leave{.kind = StmtKind::Return};
  if (!function.result.isVoid())
    leave.value = Expr{Op::Zero, function.result};

  forEachStmt(function.body, [&](Stmt &parent) {
    for (std::size_t index = 0; index < parent.body.size(); ++index) {
      Stmt &stmt = parent.body[index];
      if (stmt.kind == StmtKind::Discard) {
        stmt = makeBlock({makeEvaluate(makeAssign(flag(), makeInteger(1, Scalar::Bool))), leave});
        continue;
      }
      bool mayDiscard = false;
      const auto completeCall = [&](Expr &expr) {
        if (expr.op != Op::Call || !discards(*expr.callee))
          return;
        expr.operands.push_back(flag());
        mayDiscard = true;
      };
      for (std::optional<Expr> *root : {&stmt.value, &stmt.step})
        if (*root)
          forEachNode(**root, completeCall);
      if (mayDiscard)
        parent.body.insert(parent.body.begin() + ++index, makeIf(flag(), {leave}));
    }
  });
}

} // namespace brookc::transforms
