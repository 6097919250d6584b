#include "Migrate/ValueRanges.h"

#include "IR/Effects.h"

namespace brookc::migrate {
namespace {

using namespace ir;
using schedule::Interval;
using schedule::Range;

/// Types of 64 bits and floats have none.
Range rangeOfType(const Type &type) {
  if (!type.isInteger() || type.scalar > Scalar::UInt)
    return std::nullopt;
  const std::int64_t count = std::int64_t(1) << 8 * type.component().size();
  return type.scalar == Scalar::Bool ? Interval{0, 1}
         : type.isSigned()           ? Interval{-count / 2, count / 2 - 1}
                                     : Interval{0, count - 1};
}

bool lies(const Range &inner, const Range &outer) {
  return inner && outer && inner->low >= outer->low && inner->high <= outer->high;
}

Range hull(const Range &a, const Range &b) {
  return a && b ? Range({std::min(a->low, b->low), std::max(a->high, b->high)}) : std::nullopt;
}

/// The values that `op` gives, if nothing wraps.
Range exactly(Op op, const Range &a, const Range &b) {
  const Interval ints{INT32_MIN, INT32_MAX}, naturals{0, UINT32_MAX};
  if (op == Op::BitAnd && (lies(a, naturals) || lies(b, naturals)))
    return Interval{0, std::min(lies(a, naturals) ? a->high : UINT32_MAX,
                                lies(b, naturals) ? b->high : UINT32_MAX)};
  if (!a || !b)
    return std::nullopt;
  if (op == Op::Add)
    return Interval{a->low + b->low, a->high + b->high};
  if (op == Op::Subtract)
    return Interval{a->low - b->high, a->high - b->low};
  if (op == Op::Multiply && lies(a, ints) && lies(b, ints)) {
    const auto [low, high] =
        std::minmax({a->low * b->low, a->low * b->high, a->high * b->low, a->high * b->high});
    return Interval{low, high};
  }
  if (op == Op::Divide && b->low > 0)
    return hull(Interval{a->low / b->low, a->high / b->low}, Interval{0, 0});
  if (op == Op::Remainder && b->low > 0)
    return Interval{a->low < 0 ? 1 - b->high : 0, b->high - 1};
  if (op == Op::ShiftRight && lies(b, Interval{0, 31}))
    return hull(Interval{a->low >> b->low, a->high >> b->low}, Interval{a->low < 0 ? -1 : 0, 0});
  return std::nullopt;
}

/// What `stmt` leaves in `variable`, if that is all it does.
const Expr *valueGivenBy(const Stmt *stmt, const Variable *variable) {
  if (!stmt || !stmt->value)
    return nullptr;
  const Expr &value = *stmt->value;
  if (stmt->kind == StmtKind::Declare)
    return stmt->variable == variable ? &value : nullptr;
  const bool assigns = stmt->kind == StmtKind::Evaluate && value.op == Op::Assign &&
                       value[0].op == Op::Variable && value[0].variable == variable;
  return assigns ? &value[1] : nullptr;
}

} // namespace

ValueRanges::ValueRanges(const Function &function)
    : assigned(writesIn(function.body)),
      groupSize(function.groupSize ? function.groupSize : 65536) {
  walk(function.body, nullptr);
}

bool ValueRanges::isDefined(const Expr &operation) const { return factOf(operation).isDefined; }

bool ValueRanges::isWithin(const Expr &value, std::int64_t low, std::int64_t high) const {
  // The function may have only what the checker converted it to.
  if (value.op == Op::Literal)
    return value.type.isReal() ? value.real >= double(low) && value.real <= double(high)
                               : value.integer >= low && value.integer <= high;
  return lies(factOf(value).range, Interval{low, high});
}

void ValueRanges::walk(const Stmt &stmt, const Stmt *previous) {
  if (stmt.kind == StmtKind::Loop && stmt.value && stmt.step)
    return walkLoop(stmt, previous);
  const Range value = stmt.value ? evaluate(*stmt.value) : std::nullopt;
  if (stmt.step)
    evaluate(*stmt.step);
  if (stmt.kind == StmtKind::Declare && value && !assigned.contains(stmt.variable))
    variables[stmt.variable] = value;
  for (const Stmt &inner : stmt.body) {
    const bool isSequence = stmt.kind == StmtKind::Block && &inner != stmt.body.data();
    walk(inner, isSequence ? &inner - 1 : nullptr);
    // A case label may jump over a declaration.
    if (stmt.kind == StmtKind::Switch)
      variables.erase(inner.variable);
  }
}

/// In `for (i = a; i < b; i += c)` the test bounds `i` on one side, and `a` on the other if no step
/// wraps.
void ValueRanges::walkLoop(const Stmt &loop, const Stmt *previous) {
  const Expr &test = loop.value.value(), &step = loop.step.value();
  evaluate(test);
  const Variable *counter = kindOf(test.op) == OpKind::Ordering && test[0].op == Op::Variable &&
                                    test[0].variable->role == Role::Local
                                ? test[0].variable
                                : nullptr;
  VariableSet written = writesIn(loop.body[0]);
  collectWrites(test, written);
  const Range bound = counter ? factOf(test[1]).range : std::nullopt;
  const Range whole = counter ? rangeOfType(counter->type) : std::nullopt;
  const bool rises = test.op == Op::Less || test.op == Op::LessEqual;
  const bool isCounted = bound && whole && !written.contains(counter) && step.op == Op::Assign &&
                         step[0].op == Op::Variable && step[0].variable == counter &&
                         step[1].op == (rises ? Op::Add : Op::Subtract) &&
                         (step[1][0].op == Op::OldValue || areEqual(step[1][0], step[0])) &&
                         step[1][1].op == Op::Literal && step[1][1].integer > 0;
  if (isCounted) {
    const std::int64_t stride = step[1][1].integer;
    const Expr *first = valueGivenBy(previous, counter);
    const Interval start = first ? factOf(*first).range.value_or(*whole) : *whole;
    Interval range = *whole;
    if (rises)
      range.high = bound->high - (test.op == Op::Less);
    else
      range.low = bound->low + (test.op == Op::Greater);
    if (rises && range.high + stride <= whole->high)
      range.low = std::min(start.low, range.high);
    else if (!rises && range.low - stride >= whole->low)
      range.high = std::max(start.high, range.low);
    variables[counter] = range;
  }
  walk(loop.body[0], nullptr);
  evaluate(step);
  if (isCounted)
    variables.erase(counter);
}

/// `target` is the range of the place that the enclosing assignment writes.
Range ValueRanges::evaluate(const Expr &expr, const Range &target) {
  Fact fact = compute(expr, target);
  // Only a position, or a whole number that a float holds exactly, keeps its range as a float.
  const Range whole = expr.type.isReal() ? Interval{-(1 << 24), INT32_MAX - 127}
                                         : rangeOfType(expr.type).value_or(Interval{
                                               expr.type.isSigned() ? INT32_MIN : 0, UINT32_MAX});
  if (!lies(fact.range, whole) ||
      (expr.type.isReal() && expr.op == Op::Convert && expr[0].type.scalar != expr.type.scalar))
    fact.range = rangeOfType(expr.type);
  // The checker gives one location to all the parts of what it expands.
  const auto [entry, isNew] = facts.try_emplace({expr.location, expr.op}, fact);
  entry->second = {hull(entry->second.range, fact.range),
                   entry->second.isDefined && fact.isDefined};
  return fact.range;
}

auto ValueRanges::compute(const Expr &expr, const Range &target) -> Fact {
  std::vector<Range> operands;
  operands.reserve(expr.operands.size());
  for (const Expr &operand : expr.operands)
    operands.push_back(
        evaluate(operand, expr.op == Op::Assign && !operands.empty() ? operands[0] : target));

  switch (expr.op) {
  case Op::Literal:
    return {expr.type.isInteger() ? Range({expr.integer, expr.integer}) : std::nullopt};
  case Op::Variable:
    return {lookup(variables, expr.variable)};
  case Op::OldValue:
    return {target};
  case Op::Instance:
    return {Interval{0, INT32_MAX - 1}};
  case Op::InstanceInGroup:
    return {Interval{0, groupSize - 1}};
  case Op::IndexOf: // Brook promises nothing of it beyond 2^24.
    return {Interval{0, INT32_MAX - 127}};
  case Op::Swizzle:
    return {operands[0]};
  case Op::Convert:
    return {expr.type.width > expr[0].type.width && expr[0].type.isVector() ? std::nullopt
                                                                            : operands[0]};
  default:
    break;
  }
  if (!isNumericOperator(expr.op) || !expr.type.isInteger() || expr.op == Op::Complement)
    return {};
  const Range &right = operands.back();
  const Range range = expr.op == Op::Negate ? exactly(Op::Subtract, Interval{0, 0}, right)
                                            : exactly(expr.op, operands[0], right);
  if (expr.op == Op::Divide || expr.op == Op::Remainder)
    return {range, right && (right->low > 0 || right->high < -1)};
  if (expr.op == Op::ShiftLeft || expr.op == Op::ShiftRight)
    return {range, lies(right, Interval{0, std::int64_t(8 * expr.type.component().size() - 1)})};
  return {range, !expr.type.isSigned() || kindOf(expr.op) == OpKind::Bitwise ||
                     lies(range, Interval{INT32_MIN, INT32_MAX})};
}

} // namespace brookc::migrate
