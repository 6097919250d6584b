#include "IR/Builder.h"

namespace brookc::ir {
namespace {

Type commonType(std::span<const Operand> operands) {
  Type common = Scalar::Bool;
  bool isTyped = false;
  for (const Operand &operand : operands) {
    const Type &type = operand.expr.type;
    if (operand.isUntyped)
      continue;
    if (!type.isNumeric())
      return type;
    common = {std::max(common.scalar, type.scalar), std::max(common.width, type.width)};
    isTyped = true;
  }
  return isTyped ? common : Scalar::Int;
}

std::optional<std::int64_t> fold(Op op, std::int64_t a, std::int64_t b) {
  switch (op) {
  case Op::Add:
    return a + b;
  case Op::Subtract:
    return a - b;
  case Op::Multiply:
    return a * b;
  case Op::Divide:
    return b ? std::optional(a / b) : std::nullopt;
  case Op::Remainder:
    return b ? std::optional(a % b) : std::nullopt;
  case Op::BitAnd:
    return a & b;
  case Op::ShiftLeft:
    return a << b;
  case Op::Less:
    return a < b;
  case Op::LessEqual:
    return a <= b;
  case Op::Greater:
    return a > b;
  case Op::GreaterEqual:
    return a >= b;
  case Op::Equal:
    return a == b;
  case Op::NotEqual:
    return a != b;
  default:
    return std::nullopt;
  }
}

/// The result, if the literal operand `constant` is an identity of `op` or absorbs `other`.
std::optional<Expr> simplify(Op op, const Expr &other, const Expr &constant, bool isOnRight) {
  const std::optional<std::int64_t> value = constantOf(constant);
  const bool zeroIsIdentity =
      isOneOf(op, {Op::Add, Op::BitOr, Op::Or}) ||
      (isOnRight && isOneOf(op, {Op::Subtract, Op::ShiftLeft, Op::ShiftRight}));
  const bool oneIsIdentity = op == Op::Multiply || op == Op::And || (isOnRight && op == Op::Divide);
  if ((value == 0 && zeroIsIdentity) || (value == 1 && oneIsIdentity))
    return other;
  if ((value == 0 && isOneOf(op, {Op::Multiply, Op::BitAnd, Op::And})) ||
      (value == 1 && op == Op::Or))
    return constant;
  if (value == 1 && isOnRight && op == Op::Remainder)
    return makeInteger(0, other.type.scalar);
  return std::nullopt;
}

} // namespace

std::optional<std::int64_t> constantOf(const Expr &expr) {
  return expr.op == Op::Literal && expr.type.isInteger() ? std::optional(expr.integer)
                                                         : std::nullopt;
}

Expr truth(bool value) { return makeInteger(value, Scalar::Bool); }

Expr cast(const Type &type, Operand value) {
  Expr &expr = value.expr;
  if (constantOf(expr) && type.isNumeric())
    expr = type.isReal() ? makeReal(static_cast<double>(expr.integer), type.scalar)
                         : makeInteger(expr.integer, type.scalar);
  else if (value.isUntyped && type.isReal())
    expr = makeReal(expr.real, type.scalar);
  return makeConvert(std::move(expr), type);
}

Expr makeBinary(Op op, Operand left, Operand right) {
  Operand operands[] = {std::move(left), std::move(right)};
  Type type = commonType(operands);
  if (kindOf(op) != OpKind::Logical)
    type.scalar = std::max(type.scalar, Scalar::Int);
  Expr a = cast(type, std::move(operands[0]));
  Expr b = cast(type, std::move(operands[1]));
  const Type result = isComparison(op) && type.isScalar() ? Scalar::Bool : type;
  if (constantOf(a) && constantOf(b))
    if (const auto value = fold(op, a.integer, b.integer))
      return makeInteger(*value, result.scalar);
  if (auto simpler = constantOf(b) ? simplify(op, a, b, true) : simplify(op, b, a, false))
    return std::move(*simpler);
  Expr expr = makeExpr(op, result, std::move(a), std::move(b));
  expr.cannotOverflow = isNumericOperator(op) && type.isInteger();
  return expr;
}

Expr select(Expr condition, Operand then, Operand otherwise) {
  Operand arms[] = {std::move(then), std::move(otherwise)};
  const Type type = commonType(arms);
  if (constantOf(condition))
    return cast(type, std::move(arms[!condition.integer]));
  return makeExpr(Op::Select, type, std::move(condition), cast(type, std::move(arms[0])),
                  cast(type, std::move(arms[1])));
}

Expr builtin(std::string_view name, std::vector<Operand> operands) {
  const Type type = commonType(operands);
  std::vector<Expr> converted;
  converted.reserve(operands.size());
  for (Operand &operand : operands)
    converted.push_back(cast(type, std::move(operand)));
  if ((name == "min" || name == "max") && constantOf(converted[0]) && constantOf(converted[1]))
    return converted[(converted[0].integer < converted[1].integer) == (name == "max")];
  return makeBuiltin(name, std::move(converted));
}

Expr part(const Expr &vector, unsigned component) {
  const bool isBuilt = vector.op == Op::Construct && vector.operands.size() == vector.type.width;
  return isBuilt ? vector[component] : makeComponent(vector, component);
}

Expr vectorOf(std::vector<Expr> scalars) {
  const Type type = scalars.front().type.withWidth(scalars.size());
  return type.isScalar() ? std::move(scalars.front())
                         : Expr{Op::Construct, type, std::move(scalars)};
}

Expr at(Expr array, Operand subscript) {
  const Type type = array.type.subscripted(1);
  const Type wide = commonType({&subscript, 1});
  return makeExpr(Op::Index, type, std::move(array), cast(wide, std::move(subscript)));
}

Expr within(Expr array, Operand subscript) {
  return at(std::move(array),
            makeExpr(Op::InRange, Scalar::Int, cast(Scalar::Int, std::move(subscript))));
}

Expr threadIndex(unsigned axis) {
  return {.op = Op::ThreadIndex, .type = Scalar::Int, .axis = axis};
}
Expr groupIndex(unsigned axis) { return {.op = Op::GroupIndex, .type = Scalar::Int, .axis = axis}; }
Expr sharedBarrier() { return {Op::SharedBarrier}; }

Expr operator-(Expr value) {
  const Type type = value.type;
  if (constantOf(value))
    return makeInteger(-value.integer, type.scalar);
  Expr negation = makeExpr(Op::Negate, type, std::move(value));
  negation.cannotOverflow = type.isInteger();
  return negation;
}

Expr operator!(Expr value) {
  return constantOf(value) ? truth(!value.integer)
                           : makeExpr(Op::Not, Scalar::Bool, std::move(value));
}

Builder::Builder(Module &module, std::string name, const Type &result)
    : module(module), function(module.functions.emplace_back()), current(&function.body.body) {
  function.name = std::move(name);
  function.result = result;
  function.isDefined = true;
}

Expr Builder::parameter(Variable variable) {
  return makeReference(*function.parameters.emplace_back(&module.addVariable(std::move(variable))));
}

Expr Builder::declare(Variable variable, std::optional<Expr> value) {
  Variable &added = module.addVariable(std::move(variable));
  append(makeDeclare(added, std::move(value)));
  return makeReference(added);
}

Expr Builder::variable(std::string_view name, Expr value) {
  const Type type = value.type;
  return declare({generated(name), type}, std::move(value));
}

Expr Builder::let(std::string_view name, Expr value) {
  if (value.op == Op::Literal || (value.op == Op::Variable && value.variable->isConst))
    return value;
  Expr constant = variable(name, std::move(value));
  constant.variable->isConst = true;
  return constant;
}

void Builder::append(Stmt stmt) { current->push_back(std::move(stmt)); }

void Builder::evaluate(Expr effect) { append(makeEvaluate(std::move(effect))); }

void Builder::assign(const Expr &target, Operand value) {
  evaluate(makeAssign(target, cast(target.type, std::move(value))));
}

void Builder::leave(std::optional<Expr> result) {
  append({.kind = StmtKind::Return, .value = std::move(result)});
}

Stmt Builder::blockOf(const Body &body) {
  Stmt block;
  std::vector<Stmt> *outer = std::exchange(current, &block.body);
  body();
  current = outer;
  return block;
}

void Builder::when(Expr condition, const Body &then, const Body &otherwise) {
  if (constantOf(condition)) {
    if (const Body &taken = condition.integer ? then : otherwise)
      taken();
    return;
  }
  Stmt choice = makeIf(std::move(condition), blockOf(then).body);
  if (otherwise)
    choice.body.push_back(blockOf(otherwise));
  append(std::move(choice));
}

void Builder::loop(Expr condition, const Body &body, Unroll unroll) {
  Stmt loop{.kind = StmtKind::Loop, .value = std::move(condition), .unroll = unroll};
  loop.body.push_back(blockOf(body));
  append(std::move(loop));
}

void Builder::count(std::string_view name, Expr first, const Operand &end, const Operand &step,
                    const std::function<void(const Expr &)> &body, Unroll unroll) {
  append(blockOf([&] {
    const Expr counter = variable(name, std::move(first));
    loop(counter < end, [&] { body(counter); }, unroll);
    current->back().step = makeAssign(counter, cast(counter.type, counter + step));
  }));
}

} // namespace brookc::ir
