// ptxas unrolls a loop by a trip count that it works out itself, and gets that wrong in two ways
// (CUDA 13.0, sm_90). It drops the sign of the bound in `for (k = r; k >= -r; k--)`. And it
// subtracts the counter from the bound as a signed int, which overflows if they are 2^31 apart.

#include "IR/Effects.h"
#include "Transforms/Guards.h"
#include "Transforms/Passes.h"
#include "Transforms/Uniformity.h"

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

/// When the distance from a loop's counter to its bound can overflow, from the safest on.
enum class Overflow { Never, OnlyWithTripCount, AtAnyTripCount };

/// Only a loop with one exit is unrolled, so one safe test that stays in the loop is enough.
Overflow overflowOf(const Expr &test, const Stmt &loop, const Stmt *before) {
  if (test.op == Op::And)
    return std::min(overflowOf(test[0], loop, before), overflowOf(test[1], loop, before));
  if (!isComparison(test.op) || isInvariant(test, loop))
    return Overflow::AtAnyTripCount;
  const std::optional<CounterTest> counted = asCounterTest(test, loop);
  if (!test[0].type.isInteger() || (counted && counted->isGeometric()))
    return Overflow::Never;
  if (!counted || !counted->hasUnitStride() || loop.kind == StmtKind::DoWhile)
    return Overflow::AtAnyTripCount;
  const bool isNeverNegative = counted->boundIsAbove ? startsNonNegative(counted->counter, before)
                                                     : isLiteralFrom(counted->bound, 0);
  return counted->counter.type.isSigned() && isNeverNegative ? Overflow::Never
                                                             : Overflow::OnlyWithTripCount;
}

bool subscriptsLocalArray(const Stmt &loop) {
  bool found = false;
  forEachExpr(loop, [&](const Expr &expr) {
    found |= expr.op == Op::Index && rootOf(expr) && rootOf(expr)->role == Role::Local;
  });
  return found;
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

void keepRolled(Stmt &loop) {
  loop.unroll = Unroll::Never;
  loop.unrolledRounds = 0;
}

/// Asks for the unrolling that NVVM would choose. It then forbids ptxas to unroll further.
void unrollExplicitly(Stmt &loop) {
  constexpr unsigned usualRounds = 4;
  constexpr std::size_t mostNodes = 200;
  if (loop.unrolledRounds)
    return;
  bool isInnermost = true;
  forEachStmt(loop.body[0], [&](const Stmt &inner) { isInnermost &= !isLoop(inner); });
  if (isInnermost && countNodes(loop) <= mostNodes)
    loop.unrolledRounds = usualRounds;
  else
    keepRolled(loop);
}

} // namespace

void limitUnrolling(Function &function, const PassContext &) {
  const VariableSet negated = assignedIn(function.body, isNegation);
  std::vector<std::pair<Stmt *, Overflow>> suspects;
  forEachStmt(function.body, [&](Stmt &parent) {
    const Stmt *previous = nullptr;
    for (Stmt &loop : parent.body) {
      const Stmt *before = std::exchange(previous, &loop);
      if (!isLoop(loop) || loop.unroll != Unroll::Freely)
        continue;
      const Overflow overflow =
          loop.value ? overflowOf(*loop.value, loop, before) : Overflow::AtAnyTripCount;
      if (mayHaveNegatedBound(loop, negated))
        keepRolled(loop);
      else if (overflow != Overflow::Never)
        suspects.emplace_back(&loop, overflow);
    }
  });
  if (suspects.empty())
    return;

  const std::unordered_set<const Stmt *> bounded = boundedLoopsOf(function);
  const Uniformity inEveryCall(function, {function.parameters.begin(), function.parameters.end()});
  for (const auto &[loop, overflow] : suspects) {
    // The butterflies of a small FFT keep their array in registers only if NVVM unrolls them whole.
    const bool isButterfly =
        loop->value && inEveryCall.isUniform(*loop) && subscriptsLocalArray(*loop);
    if (bounded.contains(loop) || isButterfly)
      continue;
    if (overflow == Overflow::OnlyWithTripCount)
      unrollExplicitly(*loop);
    else
      keepRolled(*loop);
  }
}

} // namespace brookc::transforms
