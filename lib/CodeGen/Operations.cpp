#include "CodeGen/Operations.h"

#include <cmath>

namespace brookc::codegen {

using namespace ir;

namespace {

bool isPerComponent(const Expr &expr) {
  return expr.op == Op::Select ? expr[0].type != Scalar::Bool : expr.type.isVector();
}

/// The operator as C spells it. Parentheses are left out only where nobody would want them.
Code infix(Op op, std::span<const Code> operands) {
  if (op == Op::Select)
    return {format("{} ? {} : {}", operands[0].at(Code::Loose), operands[1].at(Code::Sum),
                   operands[2].at(Code::Sum)),
            Code::Conditional};
  if (operands.size() == 1)
    return {std::string(spellingOf(op)) + operands[0].at(Code::Primary), Code::Unary};
  const auto join = [&](Code::Binding left, Code::Binding right, Code::Binding whole) {
    return Code{format("{0} {1} {2}", operands[0].at(left), spellingOf(op), operands[1].at(right)),
                whole};
  };
  if (op == Op::Add || op == Op::Subtract)
    return join(Code::Sum, Code::Product, Code::Sum);
  if (kindOf(op) == OpKind::Arithmetic)
    return join(Code::Product, Code::Unary, Code::Product);
  return isComparison(op) ? join(Code::Sum, Code::Sum, Code::Loose)
                          : join(Code::Unary, Code::Unary, Code::Loose);
}

Code componentOf(const char *vector, const Type &type, unsigned component) {
  return {type.isScalar() ? vector : format("{0}.{1}", vector, "xyzw"[component])};
}

} // namespace

std::vector<std::string> textsOf(std::span<const Code> codes) {
  std::vector<std::string> texts;
  for (const Code &code : codes)
    texts.push_back(code.text);
  return texts;
}

Code callOf(const std::string &name, std::span<const Code> operands) {
  return {name + "(" + join(textsOf(operands)) + ")"};
}

Code Operations::literal(const Expr &literal) {
  const bool hasSignOrCast =
      literal.type.isReal()
          ? std::signbit(literal.real) || !std::isfinite(literal.real)
          : literal.integer < 0 || (literal.type.size() < 4 && literal.type != Scalar::Bool);
  return {types.literal(literal), hasSignOrCast ? Code::Unary : Code::Primary};
}

std::string Operations::helper(const std::string &name, const Type &result,
                               const std::vector<Type> &parameters, const Unit::Writer &value) {
  std::vector<std::string> declarations;
  for (auto [index, type] : enumerate(parameters))
    declarations.push_back(types.declare(type, std::string{"abc"[index]}));
  return types.unit.defineHelper(name, types.name(result), join(declarations),
                                 [&] { return "return " + value() + ";"; });
}

std::string Operations::perComponent(const std::string &name, const Type &result,
                                     const std::vector<Type> &parameters, const ScalarForm &form) {
  return helper(name, result, parameters, [&] {
    static const char *const names[] = {"a", "b", "c"};
    std::vector<std::string> parts;
    for (unsigned component = 0; component < result.width; ++component) {
      std::vector<Code> operands;
      for (auto [index, type] : enumerate(parameters))
        operands.push_back(componentOf(names[index], type, component));
      parts.push_back(form(operands).text);
    }
    return result.isVector() ? types.construct(result, parts) : parts[0];
  });
}

Code Operations::identity(const std::string &name, const Type &type, const Code &value,
                          const std::string &effect) {
  const std::string spelled = types.name(type);
  const auto body = [&] { return effect + (effect.empty() ? "" : "\n  ") + "return a;"; };
  return callOf(types.unit.defineHelper(name, spelled, spelled + " a", body), {&value, 1});
}

/// Truncates a real scalar to an integer. Out of range it saturates, and NaN gives zero.
Code Operations::saturate(const Type &from, const Type &to, const Code &value) {
  const std::string name = format("brk_{}_to_{}", from.str(), to.str());
  if (from == Scalar::Float && to == Scalar::Int && *dialect.floatToInt)
    return callOf(helper(name, to, {from}, [&] { return dialect.floatToInt; }), {&value, 1});

  const int bits = to.size() * 8 - to.isSigned();
  const std::uint64_t most = ~std::uint64_t(0) >> (64 - bits);
  const auto body = [&] {
    const double limit = std::ldexp(1.0, bits);
    const std::string givesZero = format(dialect.convertsToZero, from == Scalar::Float ? "f" : "");
    // The OpenCL compilers of llvmpipe and NVIDIA can crash on a choice among bytes.
    if (to.size() == 1)
      return format("{0} ? 0 : ({1})(a >= {2} ? {2} : a <= {3} ? {3} : a)", givesZero,
                    types.name(to), most, to.isSigned() ? -128 : 0);
    return format("{0} ? 0 : a >= {1} ? {2} : a <= {3} ? {4} : ({5})a", givesZero,
                  types.literal(makeReal(limit, from.scalar)),
                  types.literal(makeInteger(most, to.scalar)),
                  types.literal(makeReal(to.isSigned() ? -limit : 0, from.scalar)),
                  types.literal(makeInteger(~most, to.scalar)), types.name(to));
  };
  return callOf(helper(name, to, {from}, body), {&value, 1});
}

Code Operations::convert(const Type &from, const Type &to, const Code &value) {
  if (from == to)
    return value;
  if (to.isScalar() && from.isVector())
    return convert(from.component(), to, {value.at(Code::Primary) + ".x"});
  if (to == Scalar::Bool)
    return {value.at(Code::Sum) + " != 0", Code::Loose};
  if (to.isScalar() && from.isReal() && to.isInteger())
    return saturate(from, to, value);
  if (to.isScalar())
    return {"(" + types.name(to) + ")" + value.at(Code::Unary), Code::Unary};
  if (from.isScalar() && from.scalar != to.scalar)
    return convert(to.component(), to, convert(from, to.component(), value));
  if (from.isScalar() && hasVectorOperators())
    return {types.construct(to, {&value.text, 1})};

  const auto body = [&] {
    std::vector<std::string> parts(to.width, types.zero(to.component()));
    for (unsigned component = 0; component < to.width; ++component)
      if (from.isScalar() || component < from.width)
        parts[component] =
            convert(from.component(), to.component(), componentOf("a", from, component)).text;
    return types.construct(to, parts);
  };
  return callOf(helper(format("brk_{0}_to_{1}", from.str(), to.str()), to, {from}, body),
                {&value, 1});
}

Code Operations::swizzle(const Type &from, std::span<const unsigned char> components,
                         const Code &value) {
  std::string letters;
  std::vector<std::string> parts;
  for (unsigned component : components) {
    letters += "xyzw"[component];
    parts.push_back(componentOf("a", from, component).text);
  }
  if (components.size() == 1 || hasVectorOperators())
    return {value.at(Code::Primary) + "." + letters};
  const Type to = from.withWidth(components.size());
  return callOf(helper(format("brk_{0}_{1}", from.str(), letters), to, {from},
                       [&] { return types.construct(to, parts); }),
                {&value, 1});
}

Code Operations::component(const Type &type, const Code &vector, const Code &index) {
  const auto body = [&] {
    std::string text;
    for (unsigned component = 0; component + 1 < type.width; ++component)
      text += format("b <= {0} ? a.{1} : ", component, "xyzw"[component]);
    return text + componentOf("a", type, type.width - 1).text;
  };
  return callOf(helper("brk_component_" + type.str(), type.component(), {type, Scalar::Int}, body),
                std::array{vector, index});
}

bool Operations::isNative(const Expr &expr) const {
  const Type &type = expr.type;
  if (!isNumericOperator(expr.op))
    return !isPerComponent(expr);
  if (type.isReal())
    return expr.op != Op::Remainder;
  const Expr &right = expr.operands.back();
  const bool isSmallLiteral = right.op == Op::Literal && right.integer >= 0 &&
                              right.integer < static_cast<std::int64_t>(type.size() * 8);
  if (expr.cannotOverflow)
    return true;
  switch (expr.op) {
  case Op::Negate:
  case Op::Add:
  case Op::Subtract:
  case Op::Multiply:
    return !type.isSigned();
  case Op::Divide:
  case Op::Remainder:
    return right.op == Op::Literal && right.integer > 0;
  case Op::ShiftLeft:
    return isSmallLiteral && !type.isSigned();
  case Op::ShiftRight:
    return isSmallLiteral;
  default:
    return true;
  }
}

/// An operation on scalars that C leaves undefined for some operands.
Code Operations::integerOperation(Op op, const Type &type, std::span<const Code> operands) {
  // {0} is the type, {1} its unsigned counterpart, {2} the mask of a shift, and {3} the operator.
  const auto pattern = [&] {
    switch (op) {
    case Op::Negate:
      return "({0})(0 - ({1})a)";
    // Mesa's compiler folds both arms of a condition, and traps if one has the least integer / -1.
    case Op::Divide:
      return type.isSigned() ? "b == 0 ? 0 : (b == -1 ? ({0})(0 - ({1})a) : a) / (b == -1 ? 1 : b)"
                             : "b == 0 ? 0 : a / b";
    case Op::Remainder:
      return type.isSigned() ? "a % (b == 0 || b == -1 ? 1 : b)" : "b == 0 ? 0 : a % b";
    case Op::ShiftLeft:
      return "({0})(({1})a << (b & {2}))";
    case Op::ShiftRight:
      return "a >> (b & {2})";
    default:
      return "({0})(({1})a {3} ({1})b)";
    }
  };
  const auto body = [&] {
    return format(pattern(), types.name(type),
                  types.name(type.size() == 8 ? Scalar::ULong : Scalar::UInt), type.size() * 8 - 1,
                  spellingOf(op));
  };
  const std::vector<Type> parameters(operands.size(), type);
  return callOf(helper(format("brk_{}_{}", infoOf(op).name, type.str()), type, parameters, body),
                operands);
}

Code Operations::vectorOperation(const Expr &expr, std::span<const Code> operands) {
  const Op op = expr.op;
  const Type scalar = expr.type.component();
  std::vector<Type> parameters(operands.size(), expr.type);
  std::string name = format("brk_{0}_{1}", infoOf(op).name, expr.type.str());
  if (op == Op::Select) {
    parameters[0] = expr[0].type;
    name += "_by_" + expr[0].type.str();
  }
  const auto form = [&](std::span<const Code> parts) -> Code {
    if (isNumericOperator(op))
      return apply({op, scalar, std::vector(parts.size(), Expr{Op::Variable, scalar})}, parts);
    std::vector<Code> tested(parts.begin(), parts.end());
    if (!isComparison(op))
      for (Code &part : std::span(tested).first(op == Op::Select ? 1 : parts.size()))
        part = {part.text + " != 0", Code::Loose};
    return {format("({0})({1})", types.name(scalar), infix(op, tested).text)};
  };
  if (!isNative(expr))
    return callOf(perComponent(name, expr.type, parameters, form), operands);
  if (!hasVectorOperators())
    perComponent(format("operator{}", spellingOf(op)), expr.type, parameters, form);
  return infix(op, operands);
}

Code Operations::apply(const Expr &expr, std::span<const Code> operands) {
  if (isPerComponent(expr))
    return vectorOperation(expr, operands);
  const auto spell = [&](std::span<const Code> codes) {
    return isNative(expr) ? infix(expr.op, codes) : integerOperation(expr.op, expr.type, codes);
  };
  if (dialect.beforeDivision && isOneOf(expr.op, {Op::Divide, Op::Remainder}) &&
      expr.type.isInteger() && expr[1].op != Op::Literal)
    return spell(std::array{operands[0], identity("brk_divisor_" + expr.type.str(), expr.type,
                                                  operands[1], dialect.beforeDivision)});
  return spell(operands);
}

} // namespace brookc::codegen
