#include "Transforms/Numbers.h"

#include "IR/Arguments.h"
#include "IR/Builder.h"

#include <cmath>

namespace brookc::transforms {
namespace {

using namespace ir;

/// Every whole number up to this is a float.
constexpr std::int64_t exactFloats = 1 << 24;

Number join(Polynomial value, const Number &left, const Number &right) {
  Number number{std::move(value), left.premises};
  number.premises.insert(right.premises.begin(), right.premises.end());
  return number;
}

bool areWhole(const MaybeNumber &left, const MaybeNumber &right) {
  return left && right && left->isWhole() && right->isWhole();
}

MaybeNumber multiply(const MaybeNumber &left, const MaybeNumber &right) {
  return areWhole(left, right) ? MaybeNumber(join(left->value * right->value, *left, *right))
                               : std::nullopt;
}

MaybeNumber literalOf(const Expr &literal) {
  if (!literal.type.isReal())
    return Number{literal.integer};
  const double whole = std::floor(literal.real), fraction = literal.real - whole;
  if ((fraction != 0 && fraction != 0.5) || !(std::abs(whole) <= exactFloats))
    return std::nullopt;
  return Number{static_cast<std::int64_t>(whole), {}, fraction != 0};
}

/// Whether another name can change the variable.
bool mayBeAliased(const Variable &variable) {
  return variable.isByReference() || variable.role == Role::Shared;
}

/// Whether it clamps an integer to the range of an int, in which every Number lies already.
bool saturatesToInt(const Expr &clamp) {
  return clamp.type.isInteger() && constantOf(clamp[2]) == INT32_MAX &&
         constantOf(clamp[1]) == (clamp.type.isSigned() ? -INT32_MAX : 0);
}

int argumentOf(const Variable &parameter) { return static_cast<int>(parameter.argument.value()); }

} // namespace

MaybeNumber NumberEvaluator::add(const MaybeNumber &left, const MaybeNumber &right, int sign) {
  if (!left || !right || left->divisor || right->divisor)
    return std::nullopt;
  const int halves = left->hasHalf + sign * right->hasHalf;
  Number sum = join(left->value + right->value * sign + (halves >> 1), *left, *right);
  sum.hasHalf = halves & 1;
  return sum;
}

MaybeNumber NumberEvaluator::heldIn(MaybeNumber number, const Type &type) {
  if (!number || type.scalar == Scalar::Bool || (!number->isWhole() && !type.isReal()))
    return std::nullopt;
  const unsigned bits = std::min<unsigned>(type.component().size() * 8 - type.isSigned(), 31);
  const std::int64_t most = type.scalar == Scalar::Float ? exactFloats / (1 + number->hasHalf) - 1
                                                         : (std::int64_t(1) << bits) - 1;
  const Premise premise{number->value, type.isSigned() ? -most : 0, most};
  return algebra.require(*number, premise) ? number : std::nullopt;
}

std::optional<Polynomial> NumberEvaluator::extentOf(const Expr &extent) {
  if (extent.op == Op::Literal)
    return extent.integer;
  if (!streams.contains(extent.variable))
    return std::nullopt;
  return algebra.launchValue(
      {StepKind::Extent, argumentOf(*extent.variable), static_cast<int>(extent.axis)}, extent);
}

/// `place` is `offset` bytes into a constant, or into an iterator's bounds.
Components NumberEvaluator::readConstant(const Expr &place, int offset) {
  Components components;
  const Type scalar = place.type.component();
  for (unsigned index = 0; index < place.type.width; ++index) {
    const schedule::RangeStep step{StepKind::Constant, argumentOf(*rootOf(place)),
                                   offset + static_cast<int>(index * scalar.size()),
                                   static_cast<int>(abiScalarOf(scalar))};
    components[index] =
        heldIn(Number{algebra.launchValue(step, makeComponent(place, index))}, scalar);
  }
  return components;
}

/// The position in an input is the instance's unless the input is resized.
Components NumberEvaluator::readPosition(const Variable &parameter) {
  const Variable *stream = parameter.role == Role::Position ? parameter.standsFor : &parameter;
  Components components;
  for (int axis = 0; axis < 4; ++axis) {
    Number number{algebra.position(axis)};
    if (stream)
      algebra.require(number, {algebra.launchValue({StepKind::Extent, argumentOf(*stream), axis}) -
                                   algebra.launchValue({StepKind::Shape, axis}),
                               0, 0});
    components[axis] = heldIn(number, parameter.type);
  }
  return components;
}

/// An iterator counts as the position does, if it spans as many units as it has elements.
Components NumberEvaluator::readIterator(Variable &iterator) {
  Expr bounds = makeReference(iterator);
  bounds.type = iteratorBoundsType();
  const auto member = [&](unsigned field, int axis) {
    const Expr whole = makeMember(bounds, field);
    const int offset = static_cast<int>(bounds.type.record->fields[field].offset) + 4 * axis;
    return readConstant(whole.type.isArray() ? at(whole, axis) : whole, offset)[0];
  };
  const MaybeNumber rank = member(2, 0);
  Components components = readPosition(iterator);
  for (int axis = 0; axis < 4; ++axis) {
    MaybeNumber number = add(member(0, axis), components[axis]);
    const MaybeNumber span = add(member(1, axis), member(0, axis), -1);
    const bool counts =
        number && span && rank &&
        algebra.require(*number,
                        {span->value - algebra.launchValue({StepKind::Shape, axis}), 0, 0}) &&
        (axis == 0 || algebra.require(*number, {rank->value, 2, 4}));
    components[axis] = counts ? heldIn(heldIn(number, Scalar::Float), iterator.type) : std::nullopt;
  }
  return components;
}

void NumberEvaluator::bindLaunch(const Function &kernel) {
  const VariableSet written = writesIn(kernel.body);
  for (Variable *parameter : kernel.parameters) {
    if (parameter->role == Role::Position)
      state[parameter] = readPosition(*parameter);
    else if (parameter->role == Role::Iterator)
      state[parameter] = readIterator(*parameter);
    else if (parameter->isStreamArray())
      streams.insert(parameter);
    else if (parameter->role != Role::Constant || parameter->type.encoding != Encoding::Plain)
      continue;
    else if (parameter->type.isNumeric())
      state[parameter] = readConstant(makeReference(*parameter), 0);
    else if (!written.contains(parameter))
      constants.insert(parameter);
  }
}

MaybeNumber NumberEvaluator::apply(StepKind kind, const MaybeNumber &left,
                                   const MaybeNumber &right) {
  if (!areWhole(left, right) || !left->value.isSmall() || !right->value.isSmall())
    return std::nullopt;
  Number result = join(algebra.apply(kind, left->value, right->value), *left, *right);
  const bool isUnsigned = kind == StepKind::Quotient || kind == StepKind::Remainder;
  if (isUnsigned && !algebra.require(result, {left->value, 0}))
    return std::nullopt;
  if ((isUnsigned || kind == StepKind::SignedQuotient) &&
      !algebra.require(result, {right->value, 1}))
    return std::nullopt;
  return result;
}

std::optional<Test> NumberEvaluator::compare(const Expr &comparison) {
  const Op op = comparison.op;
  const bool isEquality = kindOf(op) == OpKind::Equality;
  const bool isLess = op == Op::Less || op == Op::LessEqual;
  const bool isStrict = op == Op::Less || op == Op::Greater;
  MaybeNumber greater = evaluate(comparison[isLess])[0], lesser = evaluate(comparison[!isLess])[0];

  // Beside a whole number, a quotient can be rounded so that the outcome stays.
  const auto round = [&](MaybeNumber &quotient, const MaybeNumber &other, bool up) {
    if (isEquality || !quotient || !quotient->divisor || !areWhole(other, other))
      return;
    if (up)
      quotient->value = quotient->value + *quotient->divisor - 1;
    quotient = roundDown(quotient, false);
  };
  // And a literal with any fraction is as good as one with a half.
  const auto halve = [&](MaybeNumber &number, const Expr &operand, const MaybeNumber &other) {
    if (number || operand.op != Op::Literal || !operand.type.isReal() || !areWhole(other, other))
      return;
    number = literalOf(makeReal(std::floor(operand.real) + 0.5, Scalar::Double));
  };
  halve(greater, comparison[isLess], lesser);
  halve(lesser, comparison[!isLess], greater);
  round(greater, lesser, isStrict);
  round(lesser, greater, !isStrict);

  MaybeNumber difference = add(greater, lesser, -1);
  if (!difference || (isEquality && difference->hasHalf))
    return std::nullopt;
  if (isEquality)
    return Test{op == Op::Equal ? Test::Zero : Test::NonZero, *difference};
  return Test{Test::Positive,
              {difference->value + (!isStrict || difference->hasHalf), difference->premises}};
}

std::optional<Test> NumberEvaluator::testOf(const Expr &condition) {
  if (condition.type != Scalar::Bool)
    return std::nullopt;
  if (isComparison(condition.op))
    return compare(condition);
  if (condition.op == Op::Convert) {
    const MaybeNumber number = evaluate(condition[0])[0];
    return number && number->isWhole() ? std::optional(Test{Test::NonZero, *number}) : std::nullopt;
  }
  std::optional<Test> test = condition.op == Op::Not ? testOf(condition[0]) : std::nullopt;
  if (test && test->kind == Test::Positive)
    test->number.value = 1 - test->number.value;
  else if (test)
    test->kind = test->kind == Test::Zero ? Test::NonZero : Test::Zero;
  return test;
}

MaybeNumber NumberEvaluator::marginOf(const Expr &condition) {
  const auto opposite = [](const MaybeNumber &margin) { return add(Number{1}, margin, -1); };
  if (condition.type == Scalar::Bool && condition.op == Op::Not)
    return opposite(marginOf(condition[0]));
  if (condition.type == Scalar::Bool && (condition.op == Op::And || condition.op == Op::Or))
    return apply(condition.op == Op::And ? StepKind::Minimum : StepKind::Maximum,
                 marginOf(condition[0]), marginOf(condition[1]));
  const std::optional<Test> test = testOf(condition);
  if (!test)
    return std::nullopt;
  if (test->kind == Test::Positive)
    return test->number;
  const MaybeNumber size = apply(StepKind::Maximum, test->number, add(Number(), test->number, -1));
  return test->kind == Test::NonZero ? size : opposite(size);
}

MaybeNumber NumberEvaluator::choose(const MaybeNumber &margin, const MaybeNumber &then,
                                    const MaybeNumber &otherwise) {
  const MaybeNumber change = add(then, otherwise, -1);
  if (!areWhole(margin, change))
    return std::nullopt;
  // `x < 0 ? 0 : x` and its kin are a maximum or a minimum.
  for (const int sign : {1, -1}) {
    const std::optional<std::int64_t> slack = (margin->value - change->value * sign).constant();
    if (slack == 0 || slack == 1)
      return add(apply(sign > 0 ? StepKind::Maximum : StepKind::Minimum, then, otherwise),
                 Number{0, margin->premises});
  }
  const MaybeNumber isTaken =
      apply(StepKind::Minimum, apply(StepKind::Maximum, margin, Number()), Number{1});
  return isTaken && change->value.isSmall() ? add(otherwise, multiply(isTaken, change))
                                            : std::nullopt;
}

/// A window starts at `-n / 2`, so a launch-invariant quotient may have either sign. Any other is
/// taken not to be negative, as unsigned division is the cheaper.
MaybeNumber NumberEvaluator::truncatedQuotient(const MaybeNumber &left, const MaybeNumber &right) {
  const bool isSigned = left && right && algebra.isLaunchInvariant(left->value) &&
                        algebra.isLaunchInvariant(right->value);
  return apply(isSigned ? StepKind::SignedQuotient : StepKind::Quotient, left, right);
}

/// While their magnitudes add up to at most 2^24, a quotient of whole numbers is not rounded to a
/// whole number.
MaybeNumber NumberEvaluator::divide(const MaybeNumber &left, const MaybeNumber &right) {
  if (!areWhole(left, right))
    return std::nullopt;
  Number quotient = join(left->value, *left, *right);
  if (const auto exact = algebra.exactQuotient(left->value, right->value)) {
    quotient.value = *exact;
    return quotient;
  }
  quotient.divisor = right->value;
  const Polynomial magnitude = algebra.isLaunchInvariant(left->value)
                                   ? algebra.apply(StepKind::Maximum, left->value, 0 - left->value)
                                   : left->value;
  const bool isSmall = algebra.require(quotient, {magnitude, 0}) &&
                       algebra.require(quotient, {right->value, 1}) &&
                       algebra.require(quotient, {magnitude + right->value, 0, exactFloats});
  return isSmall ? MaybeNumber(quotient) : std::nullopt;
}

MaybeNumber NumberEvaluator::roundDown(MaybeNumber number, bool truncates) {
  if (!number || (truncates && number->hasHalf && !algebra.require(*number, {number->value, 0})))
    return std::nullopt;
  Number whole{number->value, number->premises};
  if (!number->divisor)
    return whole;
  const Number divisor{*number->divisor};
  return truncates ? truncatedQuotient(whole, divisor) : apply(StepKind::Quotient, whole, divisor);
}

MaybeNumber NumberEvaluator::computeBuiltin(const Expr &call,
                                            std::span<const MaybeNumber> operands) {
  const std::string_view name = call.builtin->name;
  const MaybeNumber &a = operands.front();
  if (call.builtin->libraryName == "fma")
    return add(multiply(a, operands[1]), operands[2]);
  if (name == "floor" || name == "trunc")
    return roundDown(a, name == "trunc");
  if (name == "__floor_index") // Its bias may carry a quotient up.
    return a && !a->divisor ? roundDown(a, false) : std::nullopt;
  if (name == "fmod")
    return apply(StepKind::Remainder, a, operands[1]);
  if (name == "min" || name == "fmin")
    return apply(StepKind::Minimum, a, operands[1]);
  if (name == "max" || name == "fmax")
    return apply(StepKind::Maximum, a, operands[1]);
  if (name == "abs" || name == "fabs")
    return apply(StepKind::Maximum, a, add(Number(), a, -1));
  if (name == "__legacy_multiply")
    return multiply(a, operands[1]);
  if (name == "clamp" && saturatesToInt(call))
    return a;
  if (name == "clamp") {
    MaybeNumber clamped =
        apply(StepKind::Minimum, apply(StepKind::Maximum, a, operands[1]), operands[2]);
    const MaybeNumber width = add(operands[2], operands[1], -1);
    return clamped && width && algebra.require(*clamped, {width->value, 0}) ? clamped
                                                                            : std::nullopt;
  }
  const bool rounds = isOneOf(name, {"round", "roundf", "rint", "ceil"});
  return rounds && areWhole(a, a) ? a : std::nullopt;
}

/// One component of an operation that works per component.
MaybeNumber NumberEvaluator::compute(const Expr &expr, std::span<const MaybeNumber> operands) {
  const MaybeNumber &a = operands.front(), &b = operands.back();
  switch (expr.op) {
  case Op::InRange:
    return a;
  case Op::Convert:
    if (expr.type.isInteger())
      return roundDown(a, /*truncates=*/true);
    return a && !a->divisor ? a : std::nullopt;
  case Op::Negate:
    return add(Number(), a, -1);
  case Op::Add:
  case Op::Subtract:
    return add(a, b, expr.op == Op::Add ? 1 : -1);
  case Op::Multiply:
    for (const unsigned side : {0, 1})
      if (expr[side].op == Op::Literal && expr[side].real == 0.5)
        return divide(operands[1 - side], Number{2});
    return multiply(a, b);
  case Op::Divide:
    return expr.type.isReal() ? divide(a, b) : truncatedQuotient(a, b);
  case Op::Remainder:
    return apply(StepKind::Remainder, a, b);
  case Op::ShiftLeft:
  case Op::ShiftRight: {
    const std::int64_t bits = b ? b->value.constant().value_or(-1) : -1;
    if (!b || bits < 0 || bits > 24)
      return std::nullopt;
    const Number power{std::int64_t(1) << bits, b->premises};
    return expr.op == Op::ShiftLeft ? multiply(a, power) : apply(StepKind::Quotient, a, power);
  }
  case Op::CallBuiltin:
    return computeBuiltin(expr, operands);
  default:
    return std::nullopt;
  }
}

/// Follows a helper whose body is straight-line code.
Components NumberEvaluator::call(const Expr &call) {
  if (callsLeft == 0)
    return {};
  --callsLeft;
  State inner;
  for (auto [parameter, argument] : zip(call.callee->parameters, call.operands))
    if (!mayBeAliased(*parameter))
      inner[parameter] = evaluate(argument);
  State outer = std::exchange(state, std::move(inner));
  Components result;
  for (const Stmt &stmt : call.callee->body.body) {
    if (stmt.kind == StmtKind::Declare) {
      execute(stmt);
    } else if (stmt.kind == StmtKind::Evaluate && stmt.value) {
      execute(*stmt.value);
    } else {
      if (stmt.kind == StmtKind::Return && stmt.value)
        result = evaluate(*stmt.value);
      break;
    }
  }
  state = std::move(outer);
  return result;
}

Components NumberEvaluator::evaluate(const Expr &expr) {
  Components components;
  if (!expr.type.isNumeric() || expr.type.scalar == Scalar::Bool)
    return components;
  switch (expr.op) {
  case Op::Zero:
    components.fill(Number());
    return components;
  case Op::Literal:
    return {heldIn(literalOf(expr), expr.type)};
  case Op::Variable:
    if (const std::optional<Expr> &value = expr.variable->initializer)
      return evaluate(*value);
    return lookup(state, expr.variable);
  case Op::Member: {
    const Field &field = expr[0].type.record->fields[expr.field];
    const bool isConstant = constants.contains(expr[0].variable) && field.type == expr.type;
    return isConstant ? readConstant(expr, static_cast<int>(field.offset)) : components;
  }
  case Op::Swizzle: {
    const Components whole = evaluate(expr[0]);
    for (auto [index, component] : enumerate(expr.components))
      components[index] = whole[component];
    return components;
  }
  case Op::Construct: {
    auto next = components.begin();
    for (const Expr &part : expr.operands)
      next = std::copy_n(evaluate(part).begin(), part.type.width, next);
    return components;
  }
  case Op::Call:
    return call(expr);
  case Op::Select:
    if (const MaybeNumber margin = marginOf(expr[0])) {
      const Components then = evaluate(expr[1]), otherwise = evaluate(expr[2]);
      for (unsigned index = 0; index < expr.type.width; ++index)
        components[index] = heldIn(choose(margin, then[index], otherwise[index]), expr.type);
    }
    return components;
  default:
    break;
  }
  if (!isNumericOperator(expr.op) && !isOneOf(expr.op, {Op::Convert, Op::CallBuiltin, Op::InRange}))
    return components;

  std::vector<Components> operands;
  operands.reserve(expr.operands.size());
  for (const Expr &operand : expr.operands)
    operands.push_back(evaluate(operand));
  const unsigned width = expr[0].type.width; // Only a Convert changes it.
  for (unsigned index = 0; index < expr.type.width; ++index) {
    std::vector<MaybeNumber> parts;
    parts.reserve(operands.size());
    for (const Components &operand : operands)
      parts.push_back(width == 1 ? operand[0] : index < width ? operand[index] : Number());
    MaybeNumber number = compute(expr, parts);
    if (number && number->value.isSmall())
      number->value = algebra.withRemainders(number->value);
    components[index] = heldIn(std::move(number), expr.type);
  }
  return components;
}

void NumberEvaluator::execute(const Stmt &declaration) {
  Variable &variable = *declaration.variable;
  execute(makeAssign(makeReference(variable),
                     declaration.value.value_or(Expr{Op::Zero, variable.type})));
}

void NumberEvaluator::execute(const Expr &effect) {
  const Variable *variable = effect.op == Op::Assign ? rootOf(effect[0]) : nullptr;
  Components components;
  if (variable && effect[0].op == Op::Variable) {
    components = evaluate(effect[1]);
  } else if (variable && effect[0].op == Op::Swizzle && effect[0][0].op == Op::Variable &&
             effect.type.isScalar()) {
    components = lookup(state, variable);
    components[effect[0].components[0]] = evaluate(effect[1])[0];
  }
  VariableSet written;
  collectWrites(effect, written);
  for (const Variable *one : written)
    state.erase(one);
  if (variable && !mayBeAliased(*variable) && variable->type.encoding == Encoding::Plain &&
      std::ranges::any_of(components, &MaybeNumber::has_value))
    state[variable] = std::move(components);
}

} // namespace brookc::transforms
