// ptxas unrolls a loop by a trip count that it works out itself, and gets that wrong in two ways
// (CUDA 13.0, sm_90). It drops the sign of the bound in `for (k = r; k >= -r; k--)`. And it
// subtracts the counter from the bound as a signed int, which overflows if they are 2^31 apart.
//
// `#pragma unroll 1` is no cure, since NVVM loses it when it rotates a loop and folds the latch's
// test. PTX's own `nounroll` is an instruction to NVVM, which keeps it and may still unroll.

#include "IR/Effects.h"
#include "Transforms/Guards.h"
#include "Transforms/Jumps.h"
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

/// The `counter op amount` that is assigned to `counter`, if nothing else in the loop changes it.
const Expr *soleUpdateOf(const Expr &counter, const Stmt &loop) {
  if (counter.op != Op::Variable)
    return nullptr;
  std::vector<const Expr *> writes;
  forEachExpr(loop, [&](const Expr &expr) {
    VariableSet written;
    if (isOneOf(expr.op, {Op::Assign, Op::Call}))
      collectWrites(expr, written);
    if (written.contains(counter.variable))
      writes.push_back(&expr);
  });
  if (writes.size() != 1 || writes[0]->op != Op::Assign)
    return nullptr;
  const Expr &update = (*writes[0])[1];
  return isNumericOperator(update.op) && areEqual(update[0], counter) ? &update : nullptr;
}

bool isInvariant(const Expr &expr, const Stmt &loop) {
  const VariableSet written = writesIn(loop);
  bool varies = false;
  forEachNode(expr, [&](const Expr &node) { varies |= written.contains(node.variable); });
  return !varies;
}

bool isLiteralFrom(const Expr &value, std::int64_t least) {
  return value.op == Op::Literal && value.integer >= least;
}

/// `before` is the statement in front of the counter's loop.
bool startsNonNegative(const Expr &counter, const Stmt *before) {
  if (before && before->kind == StmtKind::Declare && before->variable == counter.variable)
    return !before->value || isLiteralFrom(*before->value, 0);
  return before && before->kind == StmtKind::Evaluate && before->value &&
         before->value->op == Op::Assign && areEqual((*before->value)[0], counter) &&
         isLiteralFrom((*before->value)[1], 0);
}

/// A comparison of a counter with a bound that the loop does not change.
struct CounterTest {
  const Expr &counter, &bound, &update;
  bool isStrict, boundIsAbove;

  bool isGeometric() const {
    return isOneOf(update.op, {Op::ShiftLeft, Op::ShiftRight})
               ? isLiteralFrom(update[1], 1)
               : isOneOf(update.op, {Op::Multiply, Op::Divide}) && isLiteralFrom(update[1], 2);
  }
  bool hasUnitStride() const {
    return isStrict && update.op == (boundIsAbove ? Op::Add : Op::Subtract) &&
           update[1].op == Op::Literal && update[1].integer == 1;
  }
};

std::optional<CounterTest> asCounterTest(const Expr &test, const Stmt &loop) {
  for (const unsigned side : {0, 1}) {
    const Expr *update = soleUpdateOf(test[side], loop);
    if (update && isInvariant(test[1 - side], loop))
      return CounterTest{test[side], test[1 - side], *update,
                         isOneOf(test.op, {Op::Less, Op::Greater}),
                         (test.op == Op::Less) == (side == 0)};
  }
  return std::nullopt;
}

/// Whether this condition keeps the counter within 2^31 of its bound, or has no counter. Only a
/// loop with one exit is unrolled, so one such test is enough, if it cannot be hoisted out.
bool limitsDistance(const Expr &test, const Stmt &loop, const Stmt *before) {
  if (test.op == Op::And)
    return limitsDistance(test[0], loop, before) || limitsDistance(test[1], loop, before);
  if (!isComparison(test.op) || isInvariant(test, loop))
    return false;
  const std::optional<CounterTest> counted = asCounterTest(test, loop);
  if (!test[0].type.isInteger() || (counted && counted->isGeometric()))
    return true;
  if (!counted || !counted->hasUnitStride() || !counted->counter.type.isSigned() ||
      loop.kind == StmtKind::DoWhile)
    return false;
  return counted->boundIsAbove ? startsNonNegative(counted->counter, before)
                               : isLiteralFrom(counted->bound, 0);
}

/// The loops whose trip counts overflow no int, whatever the kernel is given.
std::unordered_set<const Stmt *> boundedLoopsOf(Function &function) {
  WholeNumbers numbers(function, /*isKernel=*/false);
  Guards guards(numbers.algebra);
  std::vector<int> steps;
  steps.reserve(numbers.loops.size());
  for (const CountedLoop &counted : numbers.loops)
    steps.push_back(guards.rangeOf(counted.trips));
  const std::vector<schedule::Range> ranges = guards.ranges();
  std::unordered_set<const Stmt *> bounded;
  for (auto [counted, step] : zip(numbers.loops, steps))
    if (ranges[step])
      bounded.insert(counted.loop);
  return bounded;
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

} // namespace

void limitUnrolling(Function &function, const PassContext &context) {
  if (!context.options.limitUnrolling)
    return;
  const VariableSet negated = assignedIn(function.body, isNegation);
  std::optional<std::unordered_set<const Stmt *>> bounded;
  const auto isBounded = [&](const Stmt &loop) {
    if (!bounded)
      bounded = boundedLoopsOf(function);
    return bounded->contains(&loop);
  };
  // Inner loops come first, so that none is moved before it is marked.
  std::vector<Stmt *> suspects;
  forEachStmt(function.body, [&](Stmt &parent) {
    const Stmt *previous = nullptr;
    for (Stmt &loop : parent.body) {
      const Stmt *before = std::exchange(previous, &loop);
      if (!isLoop(loop) || loop.unroll != Unroll::Freely)
        continue;
      const bool isNear = loop.value && limitsDistance(*loop.value, loop, before);
      if (mayHaveNegatedBound(loop, negated) || !(isNear || isBounded(loop)))
        suspects.push_back(&loop);
    }
  });
  for (Stmt *loop : suspects)
    markHeaders(loop->body[0]);
}

} // namespace brookc::transforms
