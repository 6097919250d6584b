// Implicit conversions, casts and constructors.

#include "Kernel/Checker.h"
#include "Kernel/Literals.h"

#include "llvm/ADT/STLExtras.h"

namespace brookc::kernel {

using namespace ir;

namespace {

/// Whether `value` is a condition that was given a numeric type.
bool isWidenedBool(const Expr &value) {
  return value.op == Op::Convert && value.type.isScalar() && value[0].type == Scalar::Bool;
}

/// Whether `value` is a position, perhaps scaled or shifted alike on all axes. It has four
/// components whatever the rank, so taking only the first few loses nothing.
bool isPosition(const Expr &value) {
  if (value.op == Op::IndexOf || value.op == Op::Instance || value.op == Op::InstanceInGroup)
    return true;
  const auto isSplat = [](const Expr &part) {
    return part.op == Op::Convert && part[0].type.isScalar();
  };
  bool hasPosition = false;
  for (const Expr &operand : value.operands) {
    if (isSplat(operand))
      continue;
    if (!isPosition(operand))
      return false;
    hasPosition = true;
  }
  return hasPosition && (value.op == Op::Convert || value.builtin || !spellingOf(value.op).empty());
}

Expr convertLiteral(const Expr &literal, Scalar scalar) {
  Constant value = Constant::of(literal);
  if (isWrappedLiteral(literal))
    value = value.convertedTo(Scalar::UInt);
  return value.convertedTo(scalar).toLiteral(literal.location);
}

} // namespace

Type Checker::commonType(const Type &a, const Type &b) {
  const bool bothVectors = a.isVector() && b.isVector();
  return {std::max({a.scalar, b.scalar, Scalar::Int}),
          bothVectors ? std::min(a.width, b.width) : std::max(a.width, b.width)};
}

bool Checker::isTruth(const Expr &value) {
  static constexpr llvm::StringLiteral tests[] = {"all",      "any",           "isfinite",
                                                  "isinf",    "islessgreater", "isnan",
                                                  "isnormal", "isunordered",   "signbit"};
  return isWidenedBool(value) || isComparison(value.op) ||
         kindOf(value.op) == ir::OpKind::Logical ||
         (value.op == Op::CallBuiltin &&
          llvm::is_contained(tests, llvm::StringRef(value.builtin->name)));
}

Expr Checker::coerce(Expr value, const Type &type) {
  noteType(type);
  if (value.type == type)
    return value;
  if (isWidenedBool(value))
    return coerce(std::move(value[0]), type);
  if (value.op == Op::Literal)
    return makeConvert(convertLiteral(value, type.scalar), type);
  return makeConvert(std::move(value), type);
}

Expr Checker::convert(Expr value, const Type &type) {
  value = loaded(std::move(value));
  if (value.type == type && type.isStruct())
    return value;
  if (!value.type.isNumeric() || !type.isNumeric())
    fail(value.location, diag::err_cannot_convert, value.type, type);
  if (value.type.isVector() && value.type.width != type.width &&
      !(value.type.width > type.width && isPosition(value)))
    report(value.location,
           value.type.width > type.width ? diag::warn_vector_truncated : diag::warn_vector_padded,
           value.type, type);
  return coerce(std::move(value), type.plain());
}

Expr Checker::cast(Expr value, const Type &type, Location location) {
  value = loaded(std::move(value));
  if (type.isVoid())
    return makeExpr(Op::Comma, type, std::move(value));
  if (!value.type.isNumeric() || !type.isNumeric())
    return convert(std::move(value), type);
  value = coerce(std::move(value), type.plain());
  if (isWrappedLiteral(value))
    value.text.clear();
  value.location = location;
  return value;
}

Expr Checker::condition(Expr value) {
  value = requireNumber(std::move(value), "a condition");
  if (value.type.isVector()) {
    report(value.location, diag::warn_vector_condition, value.type);
    value = makeComponent(std::move(value), 0);
  }
  return coerce(std::move(value), Scalar::Bool);
}

Expr Checker::construct(const Type &type, std::vector<Expr> arguments, Location location) {
  noteType(type);
  if (arguments.empty() && !type.isArray())
    return {Op::Zero, type.plain(), {}, location};
  if (!type.isNumeric()) {
    requireArity(type.str(), 1, arguments.size(), location);
    return cast(std::move(arguments[0]), type, location);
  }

  unsigned components = 0;
  for (Expr &argument : arguments) {
    argument = requireNumber(std::move(argument), "a component");
    components += argument.type.width;
  }
  if (arguments.size() == 1 && (components == 1 || components >= type.width))
    return cast(std::move(arguments[0]), type, location);
  if (components != type.width)
    fail(location, diag::err_component_count, type, counted(type.width, "component"), components);

  for (Expr &argument : arguments) {
    const Type part = type.withWidth(argument.type.width);
    argument = coerce(std::move(argument), part);
  }
  return {Op::Construct, type.plain(), std::move(arguments), location};
}

Expr Checker::requireNumber(Expr value, llvm::StringRef what) {
  value = loaded(std::move(value));
  if (!value.type.isNumeric())
    fail(value.location, diag::err_needs_number, what, value.type);
  return value;
}

Expr Checker::requireInteger(Expr value, llvm::StringRef what) {
  value = loaded(std::move(value));
  if (value.type.isInteger())
    return value;
  if (!isTruth(value))
    fail(value.location, diag::err_needs_integer, what, value.type);
  const Type type = value.type.withScalar(Scalar::Int);
  return coerce(std::move(value), type);
}

std::int64_t Checker::requireConstant(const Expr &value, llvm::StringRef what, std::int64_t low,
                                      std::int64_t high) {
  const std::optional<Constant> constant = evaluate(value, constants);
  if (!constant || constant->isReal())
    fail(value.location, diag::err_not_constant, what);
  if (constant->integer < low || constant->integer > high)
    fail(value.location, diag::err_constant_range, what, low, high, constant->integer);
  return constant->integer;
}

} // namespace brookc::kernel
