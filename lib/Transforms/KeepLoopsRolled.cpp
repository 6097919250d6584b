#include "IR/Effects.h"
#include "Transforms/Passes.h"

namespace brookc::transforms {
namespace {

using namespace ir;

/// The variables to which `stmt` gives a value that passes the test.
VariableSet assignedIn(const Stmt &stmt, bool (*test)(const Expr &value)) {
  VariableSet variables;
  forEachStmt(stmt, [&](const Stmt &inner) {
    if (inner.variable && inner.value && test(*inner.value))
      variables.insert(inner.variable);
  });
  forEachExpr(stmt, [&](const Expr &expr) {
    if (expr.op == Op::Assign && test(expr[1]))
      variables.insert(rootOf(expr[0]));
  });
  return variables;
}

bool isNegation(const Expr &value) { return value.op == Op::Negate; }

bool isDecrement(const Expr &value) {
  return value.op == Op::Subtract ||
         (value.op == Op::Add && (value[1].op == Op::Negate || value[1].integer < 0));
}

/// Its condition, and those of the `if`s that leave it.
std::vector<const Expr *> exitTestsOf(const Stmt &loop) {
  const auto leaves = [](const Stmt &arm) {
    return !arm.body.empty() && isOneOf(arm.body.back().kind, {StmtKind::Break, StmtKind::Return});
  };
  std::vector<const Expr *> tests;
  forEachStmt(loop, [&](const Stmt &stmt) {
    const bool isExit = stmt.kind == StmtKind::If && std::ranges::any_of(stmt.body, leaves);
    if (stmt.value && (&stmt == &loop || isExit))
      forEachNode(*stmt.value, [&](const Expr &test) {
        if (isComparison(test.op) && test[0].type.isInteger())
          tests.push_back(&test);
      });
  });
  return tests;
}

} // namespace

/// A bound may become a negation only when helpers are inlined, so any loop that counts down to
/// one that is no literal is suspect.
void keepLoopsRolled(Function &function, const PassContext &) {
  const VariableSet negated = assignedIn(function.body, isNegation);
  forEachStmt(function.body, [&](Stmt &loop) {
    if (!isLoop(loop) || loop.unroll != Unroll::Freely)
      return;
    const VariableSet falling = assignedIn(loop, isDecrement);
    for (const Expr *test : exitTestsOf(loop)) {
      for (const unsigned side : {0, 1}) {
        const Expr &bound = (*test)[side];
        if (isNegation(bound) || negated.contains(bound.variable) ||
            (bound.op != Op::Literal && falling.contains(rootOf((*test)[1 - side])))) {
          loop.unroll = Unroll::Never;
          loop.unrolledRounds = 0;
        }
      }
    }
  });
}

} // namespace brookc::transforms
