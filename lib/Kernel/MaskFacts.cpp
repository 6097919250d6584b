#include "Kernel/MaskFacts.h"

#include <algorithm>
#include <cmath>
#include <string_view>

namespace brookc::kernel {

using namespace ir;

namespace {

using Fact = MaskFact;

constexpr Fact comparison{Fact::Indicator, Fact::NotNegative};

/// Any function of `operands` that has no pole.
Fact combine(std::span<const Fact> operands, Fact::Sign sign) {
  Fact result{Fact::Unknown, sign, std::ranges::any_of(operands, &Fact::canBeInfinite)};
  if (std::ranges::all_of(operands, &Fact::isFinite))
    result.kind = std::ranges::any_of(operands, &Fact::isMask) ? Fact::Indicator : Fact::Constant;
  return result;
}

/// A function that is 0 wherever `value` is.
Fact withSign(Fact value, Fact::Sign sign) {
  value.sign = sign;
  return value;
}

Fact divide(const Fact &a, const Fact &b) {
  if (b.kind == Fact::Constant)
    return multiply(a, b);
  return {a.isMask() ? Fact::Mask : Fact::Unknown, std::min(a.sign, b.sign),
          a.canBeInfinite || b.canBeZero()};
}

Fact applyBuiltin(std::string_view name, std::span<const Fact> operands) {
  const auto isAmong = [&](std::initializer_list<std::string_view> names) {
    return std::ranges::find(names, name) != names.end();
  };
  const Fact &a = operands.front();
  const Fact &last = operands.back();
  if (isAmong({"step", "isnan", "isinf", "isfinite", "isnormal", "signbit", "isunordered",
               "islessgreater"}))
    return comparison;
  if (isAmong({"abs", "fabs", "sqrt"}))
    return withSign(a, std::max(a.sign, Fact::NotNegative));
  if (isAmong({"rsqrt", "log", "log2", "log10"}))
    return {Fact::Unknown, name == "rsqrt" ? a.sign : Fact::AnySign,
            a.canBeInfinite || a.canBeZero()};
  if (name == "pow")
    return {Fact::Unknown, a.sign,
            a.canBeInfinite ||
                (a.canBeZero() && last.sign == Fact::AnySign && last.kind == Fact::Constant)};
  if (name == "fma")
    return add(multiply(a, operands[1]), last);

  Fact result = combine(operands, Fact::AnySign);
  if (isAmong({"exp", "exp2", "exp10", "cosh"})) {
    result.sign = Fact::Positive;
  } else if (isAmong({"max", "fmax"})) {
    result.sign = std::max(a.sign, last.sign);
  } else if (isAmong({"min", "fmin"})) {
    result.sign = std::min(a.sign, last.sign);
    result.canBeInfinite = a.canBeInfinite && last.canBeInfinite;
  } else if (isAmong({"clamp", "saturate", "sign", "smoothstep", "atan", "tanh", "erf", "erfc"})) {
    result.sign = name == "clamp" ? std::min(operands[1].sign, last.sign) : Fact::AnySign;
    result.canBeInfinite = false;
  }
  return result;
}

} // namespace

Fact factOfConstant(double value) {
  if (!std::isfinite(value))
    return {.canBeInfinite = true};
  if (value == 0)
    return {Fact::Zero, Fact::NotNegative};
  return {Fact::Constant, value > 0 ? Fact::Positive : Fact::AnySign};
}

Fact merge(const Fact &a, const Fact &b) {
  Fact result{Fact::Unknown, std::min(a.sign, b.sign), a.canBeInfinite || b.canBeInfinite,
              a.isGuarded && b.isGuarded};
  if (a.isMask() || b.isMask())
    result.kind = a.isFinite() && b.isFinite() ? Fact::Indicator : Fact::Mask;
  else if (a.kind == b.kind)
    result.kind = a.kind;
  return result;
}

Fact select(const Fact &a, const Fact &b) {
  Fact result = merge(a, b);
  if ((a.kind == Fact::Zero) != (b.kind == Fact::Zero)) {
    result.kind = a.isFinite() && b.isFinite() ? Fact::Indicator : Fact::Mask;
    result.canBeInfinite = false; // The condition is taken to guard against that.
  }
  return result;
}

Fact add(const Fact &a, const Fact &b) {
  if (a.kind == Fact::Zero || b.kind == Fact::Zero)
    return a.kind == Fact::Zero ? b : a;
  const bool hasSign = a.sign != Fact::AnySign && b.sign != Fact::AnySign;
  return combine({{a, b}}, hasSign ? std::max(a.sign, b.sign) : Fact::AnySign);
}

Fact multiply(const Fact &a, const Fact &b) {
  Fact result = combine({{a, b}}, std::min(a.sign, b.sign));
  if (result.kind == Fact::Unknown && (a.isMask() || b.isMask())) {
    result.kind = Fact::Mask;
    result.canBeInfinite = false; // This product is where that is masked, or warned of.
  }
  return result;
}

Fact factOfOperation(const Expr &operation, std::span<const Fact> operands) {
  const Fact &a = operands.front();
  const Fact &b = operands.back();
  switch (operation.op) {
  case Op::Not:
  case Op::And:
  case Op::Or:
    return comparison;
  case Op::Negate:
    return withSign(a, Fact::AnySign);
  case Op::Add:
    return add(a, b);
  case Op::Subtract:
    return add(a, withSign(b, Fact::AnySign));
  case Op::Multiply: {
    Fact product = multiply(a, b);
    if (operation.type.isReal() && rootOf(operation[0]) && areEqual(operation[0], operation[1]))
      product.sign = std::max(product.sign, Fact::NotNegative);
    return product;
  }
  case Op::Divide:
    return operation.type.isReal() ? divide(a, b) : combine(operands, Fact::AnySign);
  case Op::Select:
    return select(operands[1], b);
  case Op::CallBuiltin:
    return applyBuiltin(operation.builtin->name, operands);
  default:
    return isComparison(operation.op) ? comparison : combine(operands, Fact::AnySign);
  }
}

} // namespace brookc::kernel
