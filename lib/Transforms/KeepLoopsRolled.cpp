// ptxas unrolls a loop by a trip count that it works out itself, and gets that wrong in two ways
// (CUDA 13.0, sm_90). It drops the sign of the bound in `for (k = r; k >= -r; k--)`. And it
// subtracts the counter from the bound as a signed int, which overflows if they are 2^31 apart.

#include "IR/Effects.h"
#include "Transforms/Guards.h"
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

/// What a loop's condition says of the distance from its counter to its bound, from the safest on.
enum class Distance {
  CannotOverflow, ///< Or there is none, as between floats.
  IsTripCount,    ///< It overflows only in a loop of 2^31 rounds, and NVVM can unroll by it.
  Unknown
};

bool isNaturalNumber(const Expr &value) { return value.op == Op::Literal && value.integer >= 0; }

bool startsFromNaturalNumber(const Expr &counter, const Stmt *before) {
  if (before && before->kind == StmtKind::Declare && before->variable == counter.variable)
    return !before->value || isNaturalNumber(*before->value);
  return before && before->kind == StmtKind::Evaluate && before->value &&
         before->value->op == Op::Assign && areEqual((*before->value)[0], counter) &&
         isNaturalNumber((*before->value)[1]);
}

/// Further conditions and jumps do no harm, as ptxas unrolls only a loop that has one exit.
Distance distanceIn(const Expr &test, const Stmt &loop, const Stmt *before) {
  if (test.op == Op::And)
    return std::min(distanceIn(test[0], loop, before), distanceIn(test[1], loop, before));
  if (!isComparison(test.op))
    return Distance::Unknown;
  if (!test[0].type.isInteger())
    return Distance::CannotOverflow;
  for (const unsigned side : {0, 1}) {
    const Expr &counter = test[side], &bound = test[1 - side];
    const Expr *update = soleUpdateOf(counter, loop);
    if (!update || !isInvariant(bound, loop))
      continue;
    if (isOneOf(update->op, {Op::Multiply, Op::Divide, Op::ShiftLeft, Op::ShiftRight}))
      return Distance::CannotOverflow;
    const bool rises = (test.op == Op::Less) == (side == 0);
    const bool stepsByOne = update->op == (rises ? Op::Add : Op::Subtract) &&
                            (*update)[1].op == Op::Literal && (*update)[1].integer == 1;
    if (loop.kind != StmtKind::Loop || !isOneOf(test.op, {Op::Less, Op::Greater}) || !stepsByOne)
      continue;
    const bool staysNatural =
        rises ? startsFromNaturalNumber(counter, before) : isNaturalNumber(bound);
    return counter.type.isSigned() && staysNatural ? Distance::CannotOverflow
                                                   : Distance::IsTripCount;
  }
  return Distance::Unknown;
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

void keepLoopsRolled(Function &function, const PassContext &) {
  const VariableSet negated = assignedIn(function.body, isNegation);
  std::vector<std::pair<Stmt *, Distance>> mayOverflow;
  forEachStmt(function.body, [&](Stmt &parent) {
    const Stmt *previous = nullptr;
    for (Stmt &loop : parent.body) {
      const Stmt *before = std::exchange(previous, &loop);
      if (!isLoop(loop) || loop.unroll != Unroll::Freely)
        continue;
      const Distance distance =
          loop.value ? distanceIn(*loop.value, loop, before) : Distance::Unknown;
      if (mayHaveNegatedBound(loop, negated))
        keepRolled(loop);
      else if (distance != Distance::CannotOverflow)
        mayOverflow.emplace_back(&loop, distance);
    }
  });
  if (mayOverflow.empty())
    return;
  const std::unordered_set<const Stmt *> bounded = boundedLoopsOf(function);
  for (const auto &[loop, distance] : mayOverflow)
    if (!bounded.contains(loop))
      distance == Distance::IsTripCount ? unrollExplicitly(*loop) : keepRolled(*loop);
}

} // namespace brookc::transforms
