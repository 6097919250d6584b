// Conversions, swizzles and operators, where the target lacks them or differs from Brook.

#include "Migrate/Library.h"
#include "Support/Text.h"

namespace brookc::migrate {

using namespace ir;

namespace {

bool isDivision(Op op) { return op == Op::Divide || op == Op::Remainder; }

Type unsignedOf(const Type &type) {
  return type.withScalar(type.scalar >= Scalar::Long ? Scalar::ULong : Scalar::UInt);
}

std::string nameOf(Op op) {
  // `and`, `or` and `not` are keywords of C++.
  return (kindOf(op) == OpKind::Logical ? "logical_" : "") + std::string(infoOf(op).name);
}

Type widest(std::span<const Type> operands) {
  return operands.back().withWidth(std::ranges::max(operands, {}, &Type::width).width);
}

} // namespace

Wrapper Library::convert(const Type &from, const Type &to, bool isInRange) {
  if (from == to)
    return {};
  if (from.isVector() && to.isScalar()) {
    const Wrapper rest = convert(from.component(), to, isInRange);
    return {rest.before + "(", ").x" + rest.after};
  }
  const bool saturates =
      isExact && !isInRange && from.isReal() && to.isInteger() && to.scalar != Scalar::Bool;
  if (to.isScalar() && !saturates)
    return {"(" + type(to) + ")", ""};
  if (to.isScalar())
    return Wrapper::call(function("saturate_" + type(to), to, {&from, 1}, [&] {
      const unsigned bits = 8 * to.size() - to.isSigned();
      const std::string highest = constant(makeInteger(~0ULL >> (64 - bits), to.scalar));
      const std::string lowest =
          constant(makeInteger(to.isSigned() ? ~0ULL << bits : 0, to.scalar));
      // The OpenCL compilers of llvmpipe and NVIDIA can crash on a choice among bytes.
      if (to.size() == 1)
        return format("a != a ? 0 : ({0})(a >= {1} ? {1} : a <= {2} ? {2} : a)", type(to), highest,
                      lowest);
      return format("a != a ? 0 : a >= 0x1p{}f ? {} : a <= {} ? {} : ({})a", bits, highest, lowest,
                    lowest, type(to));
    }));

  if (target.hasVectorArithmetic && !saturates && from.isScalar()) {
    // A true would become -1 in every component.
    const bool needsCast = from.scalar == Scalar::Bool;
    return {makeVector(to) + "(" + (needsCast ? "(int)" : ""), ")"};
  }
  if (target.hasVectorArithmetic && !saturates && from.width == to.width)
    return Wrapper::call("convert_" + type(to));
  return Wrapper::call(componentwise("to_" + type(to), to, {&from, 1}, [&](const Strings &part) {
    return part[0] == "0" ? part[0] : convert(from.component(), to.component())(part[0]);
  }));
}

std::string Library::swizzle(const Type &base, std::span<const unsigned char> components) {
  const Type result = base.withWidth(components.size());
  return function(lettersOf(components), result, {&base, 1}, [&] {
    Strings parts;
    for (const unsigned char component : components)
      parts.push_back(componentOf("a", base, component));
    return makeVector(result) + "(" + join(parts) + ")";
  });
}

std::string Library::swizzleSetter(const Type &base, std::span<const unsigned char> components) {
  const Type value = base.withWidth(components.size());
  const std::string name = "set_" + lettersOf(components);
  define(
      name + "_" + type(value), false,
      [&] {
        std::string body;
        for (auto [index, component] : enumerate(components))
          body += format("  {} = {};\n", componentOf("a", base, component),
                         componentOf("b", value, index));
        return format("template <class V> {0} {1} {2}(V &a, {1} b) {{\n{3}  return b;\n}}\n",
                      target.helper, type(value), name, body);
      },
      Topic::Swizzle);
  return target.supportScope + name;
}

std::string Library::component(const Type &vector) {
  return function("component", vector.component(), std::array{vector, Type(Scalar::Int)}, [&] {
    std::string text;
    for (unsigned index = 0; index + 1 < vector.width; ++index)
      text += format("b <= {} ? {} : ", index, componentOf("a", vector, index));
    return text + componentOf("a", vector, vector.width - 1);
  });
}

std::string Library::concatenate(const Type &result, std::span<const Type> parts) {
  if (target.hasVectorArithmetic || parts.size() == result.width)
    return makeVector(result);
  return function("to_" + type(result), result, parts, [&] {
    Strings components;
    for (auto [index, part] : enumerate(parts))
      for (unsigned component = 0; component < part.width; ++component)
        components.push_back(componentOf({char('a' + index)}, part, component));
    return makeVector(result) + "(" + join(components) + ")";
  });
}

bool Library::hasOperator(Op op, const Type &type) const {
  if (!isNumericOperator(op))
    return type.isScalar();
  if (type.isReal())
    return op != Op::Remainder;
  const bool canOverflow = type.isSigned() && kindOf(op) == OpKind::Arithmetic;
  return !isExact || !(canOverflow || isDivision(op) || isShift(op));
}

std::string Library::scalarOperation(Op op, const Type &type, const Strings &operands) {
  const std::string spelling(spellingOf(op));
  if (op == Op::Select)
    return format("{} != 0 ? {} : {}", operands[0], operands[1], operands[2]);
  if (hasOperator(op, type))
    return operands.size() == 1 ? spelling + operands[0] : join(operands, " " + spelling + " ");
  return operation(op, std::vector(operands.size(), type)) + "(" + join(operands) + ")";
}

void Library::overload(Op op, std::span<const Type> operands) {
  const Type result = widest(operands);
  componentwise(format("operator{}", spellingOf(op)), result, operands, [&](const Strings &parts) {
    return scalarOperation(op, result.component(), parts);
  });
}

void Library::overloadAssignment(Op op, const Type &left, const Type &right) {
  overload(op, std::array{left, right});
  define(
      format("{}_assign_{}_{}", infoOf(op).name, type(left), type(right)), false,
      [&] {
        return format("{0} {1} &operator{2}=({1} &a, {3} b) {{ return a = a {2} b; }}\n",
                      target.helper, type(left), spellingOf(op), type(right));
      },
      Topic::Operator);
}

std::string Library::operation(Op op, std::span<const Type> operands) {
  const Type result = widest(operands);
  if (op == Op::Remainder && result.isReal())
    return builtin(*findBuiltin("fmod"), result);
  if (result.isVector() || op == Op::Select || hasOperator(op, result))
    return componentwise(nameOf(op), result, operands, [&](const Strings &parts) {
      return scalarOperation(op, result.component(), parts);
    });

  return function(nameOf(op), result, operands, [&]() -> std::string {
    const std::string own = type(result), bits = type(unsignedOf(result));
    const unsigned mask = 8 * result.size() - 1;
    if (op == Op::ShiftRight)
      return format("a >> (b & {})", mask);
    if (op == Op::ShiftLeft)
      return format("({})(({})a << (b & {}))", own, bits, mask);
    if (op == Op::Negate)
      return format("({})-({})a", own, bits);
    if (!isDivision(op))
      return format("({0})(({1})a {2} ({1})b)", own, bits, spellingOf(op));
    if (!result.isSigned())
      return format("b == 0 ? 0 : a {} b", spellingOf(op));
    return op == Op::Remainder ? "b == 0 || b == -1 ? 0 : a % b"
                               : format("b == 0 ? 0 : b == -1 ? ({})-({})a : a / b", own, bits);
  });
}

} // namespace brookc::migrate
