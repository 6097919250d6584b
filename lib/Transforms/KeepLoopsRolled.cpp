#include "IR/Effects.h"
#include "Transforms/Passes.h"

namespace brookc::transforms {
namespace {

using namespace ir;

/// Whether `test` compares a counter with a bound that may be a negation by the time that the
/// assembler sees it. A loop that counts down to a bound has one more often than not.
bool mayHaveNegatedBound(const Expr &test, const VariableSet &counters,
                         const VariableSet &negated) {
  if (!isComparison(test.op) || !test[0].type.isInteger())
    return false;
  const unsigned side = counters.contains(rootOf(test[0])) ? 1 : 0;
  const Expr &bound = test[side];
  const bool countsDown = side == 1 ? test.op == Op::Greater || test.op == Op::GreaterEqual
                                    : test.op == Op::Less || test.op == Op::LessEqual;
  return bound.op != Op::Literal &&
         (countsDown || bound.op == Op::Negate || negated.contains(bound.variable));
}

} // namespace

void keepLoopsRolled(Function &function, const PassContext &) {
  VariableSet negated;
  forEachStmt(function.body, [&](const Stmt &stmt) {
    if (stmt.variable && stmt.value && stmt.value->op == Op::Negate)
      negated.insert(stmt.variable);
  });
  forEachExpr(function.body, [&](const Expr &expr) {
    if (expr.op == Op::Assign && expr[1].op == Op::Negate)
      negated.insert(rootOf(expr[0]));
  });
  forEachStmt(function.body, [&](Stmt &loop) {
    if (!isLoop(loop) || !loop.value || loop.unroll != Unroll::Freely)
      return;
    const VariableSet counters = writesIn(loop);
    forEachNode(*loop.value, [&](const Expr &test) {
      if (mayHaveNegatedBound(test, counters, negated))
        loop.unroll = Unroll::Never;
    });
  });
}

} // namespace brookc::transforms
