// ptxas unrolls a loop by a trip count that it works out itself, and gets that wrong in three ways
// (CUDA 13.0, sm_90). It drops the sign of the bound in `for (k = r; k >= -r; k--)`. It subtracts
// the counter from the bound as a signed int, which overflows if they are 2^31 apart. And without
// --fmad=false it takes a float counter's steps off the bound, which rounds differently.
//
// `#pragma unroll 1` is no cure, since NVVM loses it when it rotates a loop and folds the latch's
// test. PTX's own `nounroll` is an instruction to NVVM, which keeps it and may still unroll.

#include "Transforms/LimitUnrolling.h"

#include "IR/Effects.h"
#include "Transforms/Guards.h"
#include "Transforms/Jumps.h"
#include "Transforms/Passes.h"

#include <ranges>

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

/// A bound may become a negation only when helpers are inlined, so any loop that counts down to
/// one that is no literal is suspect.
bool mayHaveNegatedBound(const Stmt &loop, const VariableSet &negated) {
  const VariableSet falling = assignedIn(loop, isDecrement);
  for (const Expr *test : exitTestsOf(loop)) {
    for (const unsigned side : {0, 1}) {
      const Expr &bound = (*test)[side];
      if (isNegation(bound) || negated.contains(bound.variable) ||
          (bound.op != Op::Literal && falling.contains(rootOf((*test)[1 - side]))))
        return true;
    }
  }
  return false;
}

/// The operands of a Comma, or else the expression alone.
std::span<const Expr> effectsOf(const std::optional<Expr> &expr) {
  if (!expr)
    return {};
  return expr->op == Op::Comma ? std::span(expr->operands) : std::span(&*expr, 1);
}

bool isAssignmentTo(const Expr &counter, const Expr &effect) {
  return effect.op == Op::Assign && areEqual(effect[0], counter);
}

/// Whether every round changes `counter` once, by `counter op 1`.
bool hasUnitStride(const Expr &counter, Op op, const Stmt &loop) {
  int writes = 0;
  forEachExpr(loop, [&](const Expr &expr) {
    VariableSet written;
    if (isOneOf(expr.op, {Op::Assign, Op::Call}))
      collectWrites(expr, written);
    writes += written.contains(counter.variable);
  });
  const auto advances = [&](const std::optional<Expr> &expr) {
    return std::ranges::any_of(effectsOf(expr), [&](const Expr &effect) {
      return isAssignmentTo(counter, effect) && effect[1].op == op &&
             areEqual(effect[1][0], counter) && effect[1][1].op == Op::Literal &&
             effect[1][1].integer == 1;
    });
  };
  const auto isAdvance = [&](const Stmt &stmt) {
    return stmt.kind == StmtKind::Evaluate && advances(stmt.value);
  };
  const Stmt &round = loop.body[0];
  return writes == 1 && (advances(loop.step) || (!jumps(round, StmtKind::Continue) &&
                                                 std::ranges::any_of(round.body, isAdvance)));
}

bool isInvariant(const Expr &expr, const Stmt &loop) {
  const VariableSet written = writesIn(loop);
  bool varies = false;
  forEachNode(expr, [&](const Expr &node) { varies |= written.contains(node.variable); });
  return !varies;
}

bool isNonNegativeLiteral(const Expr &value) {
  return value.op == Op::Literal && value.integer >= 0;
}

/// `before` are the statements in front of the counter's loop.
bool startsNonNegative(const Expr &counter, std::span<const Stmt> before) {
  for (const Stmt &stmt : std::views::reverse(before)) {
    if (stmt.kind == StmtKind::Declare && stmt.variable == counter.variable)
      return !stmt.value || isNonNegativeLiteral(*stmt.value);
    if (stmt.kind != StmtKind::Case && !writesIn(stmt).contains(counter.variable))
      continue;
    if (stmt.kind != StmtKind::Evaluate)
      return false;
    for (const Expr &effect : std::views::reverse(effectsOf(stmt.value))) {
      VariableSet written;
      collectWrites(effect, written);
      if (written.contains(counter.variable))
        return isAssignmentTo(counter, effect) && isNonNegativeLiteral(effect[1]);
    }
  }
  return false;
}

/// Whether this condition keeps an integer counter within 2^31 of its bound. Only a loop with one
/// exit is unrolled, so one such test is enough.
bool limitsDistance(const Expr &test, const Stmt &loop, std::span<const Stmt> before) {
  if (test.op == Op::And)
    return limitsDistance(test[0], loop, before) || limitsDistance(test[1], loop, before);
  const bool isLess = isOneOf(test.op, {Op::Less, Op::LessEqual});
  if (!(isLess || isOneOf(test.op, {Op::Greater, Op::GreaterEqual})) || !test[0].type.isInteger() ||
      !test[0].type.isSigned() || loop.kind == StmtKind::DoWhile)
    return false;
  const Expr &low = test[isLess ? 0 : 1];
  const Expr &high = test[isLess ? 1 : 0];
  // Under a strict test NVVM counts the rounds first, so ptxas meets no hidden negation.
  const bool rises = isOneOf(test.op, {Op::Less, Op::Greater}) && low.op == Op::Variable &&
                     hasUnitStride(low, Op::Add, loop) && isInvariant(high, loop) &&
                     startsNonNegative(low, before);
  const bool falls = high.op == Op::Variable && hasUnitStride(high, Op::Subtract, loop) &&
                     isNonNegativeLiteral(low);
  return rises || falls;
}

bool mayExit(const Stmt &stmt) {
  return jumps(stmt, StmtKind::Break) || jumps(stmt, StmtKind::Return);
}

/// `nounroll` counts only in a loop's header. Rotation can make that of whatever follows an exit.
void markHeaders(Stmt &block) {
  const Stmt mark = makeEvaluate({Op::NoUnroll});
  std::vector<Stmt> marked{mark};
  for (Stmt &stmt : block.body) {
    const bool branches = mayExit(stmt) && isOneOf(stmt.kind, {StmtKind::If, StmtKind::Block});
    if (branches && stmt.kind == StmtKind::Block)
      markHeaders(stmt);
    else if (branches)
      std::ranges::for_each(stmt.body, markHeaders);
    marked.push_back(std::move(stmt));
    if (branches)
      marked.push_back(mark);
  }
  const bool leavesAtOnce =
      marked.size() == 2 && isOneOf(marked[1].kind, {StmtKind::Break, StmtKind::Return});
  block.body.assign(std::move_iterator(marked.begin() + leavesAtOnce),
                    std::move_iterator(marked.end()));
}

bool hasLongCondition(const Stmt &loop) {
  const auto isLeaf = [](const Expr &expr) {
    return isOneOf(expr.op, {Op::Variable, Op::Literal});
  };
  return loop.value && loop.kind != StmtKind::DoWhile &&
         !(isComparison(loop.value->op) && std::ranges::all_of(loop.value->operands, isLeaf));
}

} // namespace

std::vector<SuspectLoop> findSuspectLoops(Function &function) {
  const VariableSet negated = assignedIn(function.body, isNegation);
  std::optional<TripBounds> bounded;
  const auto isBounded = [&](const Stmt &loop) {
    if (!bounded)
      bounded = tripBoundsOf(function);
    return bounded->contains(&loop);
  };
  std::vector<SuspectLoop> suspects;
  forEachStmt(function.body, [&](Stmt &parent) {
    for (Stmt &loop : parent.body) {
      const std::span<const Stmt> before(parent.body.data(), &loop);
      if (!isLoop(loop) || loop.unroll != Unroll::Freely)
        continue;
      const bool isNear = loop.value && limitsDistance(*loop.value, loop, before);
      const bool isNegated = mayHaveNegatedBound(loop, negated);
      if (isNegated || !(isNear || isBounded(loop)))
        suspects.push_back({&loop, isNegated, hasLongCondition(loop)});
    }
  });
  return suspects;
}

void limitUnrolling(Function &function, const PassContext &context) {
  if (!context.options.avoidPtxasFlaws)
    return;
  // Inner loops come first, so none is moved before it is marked.
  for (const SuspectLoop &suspect : findSuspectLoops(function)) {
    markHeaders(suspect.loop->body[0]);
    if (std::optional<Expr> &condition = suspect.loop->value;
        condition && suspect.hasLongCondition) {
      const Type type = condition->type;
      condition = makeExpr(Op::Comma, type, Expr{Op::NoUnroll}, std::move(*condition));
    }
  }
}

} // namespace brookc::transforms
