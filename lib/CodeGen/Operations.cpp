#include "CodeGen/Operations.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

#include <cmath>

namespace brookc::codegen {

using namespace ir;

namespace {

const char *nameOf(Op op) {
  static const char *const names[] = {
      "negate",    "complement", "add",     "subtract",      "multiply",   "divide",
      "remainder", "bit_and",    "bit_or",  "bit_xor",       "shift_left", "shift_right",
      "less",      "less_equal", "greater", "greater_equal", "equal",      "not_equal",
      "not",       "and",        "or",      "select"};
  return names[static_cast<int>(op) - static_cast<int>(Op::Negate)];
}

/// The operator as C spells it. Parentheses are left out only where nobody would want them.
Code infix(Op op, llvm::ArrayRef<Code> operands) {
  if (op == Op::Select)
    return {format("{0} ? {1} : {2}",
                   operands[0].text.find('?') == std::string::npos ? operands[0].text
                                                                   : operands[0].at(Code::Sum),
                   operands[1].at(Code::Sum), operands[2].at(Code::Sum)),
            Code::Loose};
  if (operands.size() == 1)
    return {spellingOf(op).str() + operands[0].at(Code::Primary), Code::Unary};
  const auto join = [&](Code::Binding left, Code::Binding right, Code::Binding whole) {
    return Code{format("{0} {1} {2}", operands[0].at(left), spellingOf(op), operands[1].at(right)),
                whole};
  };
  if (op == Op::Add || op == Op::Subtract)
    return join(Code::Sum, Code::Product, Code::Sum);
  if (op >= Op::Multiply && op <= Op::Remainder)
    return join(Code::Product, Code::Unary, Code::Product);
  return isComparison(op) ? join(Code::Sum, Code::Sum, Code::Loose)
                          : join(Code::Unary, Code::Unary, Code::Loose);
}

Code componentOf(const char *vector, const Type &type, unsigned component) {
  return {type.isScalar() ? vector : format("{0}.{1}", vector, "xyzw"[component])};
}

} // namespace

Code Operations::literal(const Expr &literal) {
  std::string text = types.literal(literal);
  const bool isUnary = text[0] == '-' || (text[0] == '(' && text[1] != '-');
  return {std::move(text), isUnary ? Code::Unary : Code::Primary};
}

Code Operations::construct(const Type &type, llvm::ArrayRef<std::string> parts) {
  return {types.construct(type, parts), unit.isOpenCL() ? Code::Unary : Code::Primary};
}

Code Operations::call(const std::string &name, llvm::ArrayRef<Code> operands) const {
  const auto texts = llvm::map_range(operands, [](const Code &code) { return code.text; });
  return {name + "(" + llvm::join(texts, ", ") + ")"};
}

std::string Operations::helper(const std::string &name, const Type &result,
                               llvm::ArrayRef<Type> parameters,
                               llvm::function_ref<std::string()> value) {
  std::vector<std::string> declarations;
  for (auto [index, type] : llvm::enumerate(parameters))
    declarations.push_back(types.declare(type, std::string{"abc"[index]}));
  return unit.defineHelper(name, types.name(result), llvm::join(declarations, ", "),
                           [&] { return "return " + value() + ";"; });
}

std::string Operations::perComponent(const std::string &name, const Type &result,
                                     llvm::ArrayRef<Type> parameters, ScalarForm form) {
  return helper(name, result, parameters, [&] {
    static const char *const names[] = {"a", "b", "c"};
    std::vector<std::string> parts;
    for (unsigned component = 0; component < result.width; ++component) {
      std::vector<Code> operands;
      for (auto [index, type] : llvm::enumerate(parameters))
        operands.push_back(componentOf(names[index], type, component));
      parts.push_back(form(operands).text);
    }
    return types.construct(result, parts);
  });
}

/// Truncates a real scalar to an integer. Out of range it saturates, and NaN gives zero.
Code Operations::saturate(const Type &from, const Type &to, const Code &value) {
  // Not for uint, where NVIDIA's compilers appear to optimise away the saturation below zero.
  const bool isCommon = from == Scalar::Float && to == Scalar::Int;
  if (isCommon && unit.target == Target::CUDA)
    return call("__float2int_rz", value);
  // Not every driver's saturating conversion gives zero for a NaN.
  if (isCommon && unit.isOpenCL())
    return call(
        helper("brk_float_to_int", to, from, [] { return "a != a ? 0 : convert_int_sat(a)"; }),
        value);

  const int bits = to.size() * 8 - to.isSigned();
  const std::uint64_t most = llvm::maskTrailingOnes<std::uint64_t>(bits);
  const auto body = [&] {
    const double limit = std::ldexp(1.0, bits);
    // GCC turns (float)(int)a into a rounding that gives -0, so no fraction may reach the cast.
    const std::string givesZero =
        unit.target == Target::Cpp
            ? format("!(__builtin_fabs{0}(a) >= 1)", from == Scalar::Float ? "f" : "")
            : "a != a";
    return format("{0} ? 0 : a >= {1} ? {2} : a <= {3} ? {4} : ({5})a", givesZero,
                  types.literal(makeReal(limit, from.scalar)),
                  types.literal(makeInteger(most, to.scalar)),
                  types.literal(makeReal(to.isSigned() ? -limit : 0, from.scalar)),
                  types.literal(makeInteger(~most, to.scalar)), types.name(to));
  };
  return call(helper(format("brk_{0}_to_{1}", from.str(), to.str()), to, from, body), value);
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
  if (from.isScalar() && unit.isOpenCL())
    return construct(to, value.text);

  const auto body = [&] {
    std::vector<std::string> parts(to.width, types.zero(to.component()));
    for (unsigned component = 0; component < to.width; ++component)
      if (from.isScalar() || component < from.width)
        parts[component] =
            convert(from.component(), to.component(), componentOf("a", from, component)).text;
    return types.construct(to, parts);
  };
  return call(helper(format("brk_{0}_to_{1}", from.str(), to.str()), to, from, body), value);
}

Code Operations::swizzle(const Type &from, llvm::ArrayRef<unsigned char> components,
                         const Code &value) {
  std::string letters;
  std::vector<std::string> parts;
  for (unsigned component : components) {
    letters += "xyzw"[component];
    parts.push_back(componentOf("a", from, component).text);
  }
  if (components.size() == 1 || unit.isOpenCL())
    return {value.at(Code::Primary) + "." + letters};
  const Type to = from.withWidth(components.size());
  return call(helper(format("brk_{0}_{1}", from.str(), letters), to, from,
                     [&] { return types.construct(to, parts); }),
              value);
}

Code Operations::component(const Type &type, const Code &vector, const Code &index) {
  const auto body = [&] {
    std::string text;
    for (unsigned component = 0; component + 1 < type.width; ++component)
      text += format("b <= {0} ? a.{1} : ", component, "xyzw"[component]);
    return text + componentOf("a", type, type.width - 1).text;
  };
  return call(helper("brk_component_" + type.str(), type.component(), {type, Scalar::Int}, body),
              {vector, index});
}

bool Operations::isNative(const Expr &expr) const {
  const Type &type = expr.type;
  if (expr.op > Op::ShiftRight)
    return !(expr.op == Op::Select ? expr[0].type : type).isVector();
  if (type.isReal())
    return expr.op != Op::Remainder;
  const Expr &right = expr.operands.back();
  const bool isSmallLiteral = right.op == Op::Literal && right.integer >= 0 &&
                              right.integer < static_cast<std::int64_t>(type.size() * 8);
  switch (expr.op) {
  case Op::Negate:
  case Op::Add:
  case Op::Subtract:
  case Op::Multiply:
    return !type.isSigned() || expr.cannotOverflow;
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
Code Operations::integerOperation(Op op, const Type &type, llvm::ArrayRef<Code> operands) {
  const auto body = [&]() -> std::string {
    const std::string mask = std::to_string(type.size() * 8 - 1);
    switch (op) {
    case Op::Negate:
      return "($T)(0 - ($U)a)";
    case Op::Divide:
      return type.isSigned() ? "b == 0 ? 0 : b == -1 ? ($T)(0 - ($U)a) : a / b"
                             : "b == 0 ? 0 : a / b";
    case Op::Remainder:
      return type.isSigned() ? "b == 0 || b == -1 ? 0 : a % b" : "b == 0 ? 0 : a % b";
    case Op::ShiftLeft:
      return "($T)(($U)a << (b & " + mask + "))";
    case Op::ShiftRight:
      return "a >> (b & " + mask + ")";
    default:
      return format("($T)(($U)a {0} ($U)b)", spellingOf(op));
    }
  };
  const std::vector<Type> parameters(operands.size(), type);
  return call(helper(format("brk_{0}_{1}", nameOf(op), type.str()), type, parameters,
                     [&] { return expandBody(body(), type); }),
              operands);
}

Code Operations::vectorOperation(const Expr &expr, llvm::ArrayRef<Code> operands) {
  const Op op = expr.op;
  const Type scalar = expr.type.component();
  std::vector<Type> parameters(operands.size(), expr.type);
  std::string name = format("brk_{0}_{1}", nameOf(op), expr.type.str());
  if (op == Op::Select) {
    parameters[0] = expr[0].type;
    name += "_by_" + expr[0].type.str();
  }
  const auto form = [&](llvm::ArrayRef<Code> parts) -> Code {
    if (op <= Op::ShiftRight)
      return apply(op, scalar, parts);
    std::vector<Code> tested = parts.vec();
    if (!isComparison(op))
      for (Code &part :
           llvm::MutableArrayRef(tested).take_front(op == Op::Select ? 1 : parts.size()))
        part = {part.text + " != 0", Code::Loose};
    return {format("({0})({1})", types.name(scalar), infix(op, tested).text)};
  };
  if (!isNative(expr))
    return call(perComponent(name, expr.type, parameters, form), operands);
  if (!unit.isOpenCL())
    perComponent("operator" + spellingOf(op).str(), expr.type, parameters, form);
  return infix(op, operands);
}

Code Operations::apply(const Expr &expr, llvm::ArrayRef<Code> operands) {
  if (expr.op == Op::Remainder && expr.type.isReal())
    return builtin(*findBuiltin("fmod"), expr.type, operands);
  if ((expr.op == Op::Select ? expr[0].type : expr.type).isVector())
    return vectorOperation(expr, operands);
  if (!isNative(expr))
    return integerOperation(expr.op, expr.type, operands);
  return infix(expr.op, operands);
}

/// Arithmetic on operands of which nothing is known.
Code Operations::apply(Op op, const Type &type, llvm::ArrayRef<Code> operands) {
  return apply(Expr{op, type, std::vector(operands.size(), Expr{Op::Variable, type})}, operands);
}

} // namespace brookc::codegen
