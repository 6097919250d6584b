#include "Kernel/Constant.h"

#include "llvm/ADT/APFloat.h"
#include "llvm/ADT/APSInt.h"

#include <cmath>

namespace brookc::kernel {
namespace {

using ir::Op;
using ir::Scalar;

unsigned bitsOf(Scalar scalar) { return ir::Type(scalar).size() * 8; }
bool isSigned(Scalar scalar) { return ir::Type(scalar).isSigned(); }

Constant truth(bool value) { return {Scalar::Bool, value}; }

Constant wrapped(std::uint64_t value, Scalar scalar) {
  const unsigned bits = bitsOf(scalar);
  const std::uint64_t low = value & llvm::maskTrailingOnes<std::uint64_t>(bits);
  return {scalar, isSigned(scalar) ? llvm::SignExtend64(low, bits) : std::int64_t(low)};
}

template <class Number> Constant rounded(Number value, Scalar scalar) {
  return {scalar, 0, scalar == Scalar::Float ? static_cast<float>(value) : double(value)};
}

template <class Number> std::optional<Constant> compare(Op op, Number a, Number b) {
  switch (op) {
  case Op::Less:
    return truth(a < b);
  case Op::LessEqual:
    return truth(a <= b);
  case Op::Greater:
    return truth(a > b);
  case Op::GreaterEqual:
    return truth(a >= b);
  case Op::Equal:
    return truth(a == b);
  case Op::NotEqual:
    return truth(a != b);
  default:
    return std::nullopt;
  }
}

/// A double has room for the exact float result, so rounding twice is harmless here.
std::optional<Constant> computeReal(Op op, Scalar scalar, double a, double b) {
  switch (op) {
  case Op::Negate:
    return rounded(-a, scalar);
  case Op::Add:
    return rounded(a + b, scalar);
  case Op::Subtract:
    return rounded(a - b, scalar);
  case Op::Multiply:
    return rounded(a * b, scalar);
  case Op::Divide:
    return rounded(a / b, scalar);
  case Op::Remainder:
    return rounded(std::fmod(a, b), scalar);
  default:
    return compare(op, a, b);
  }
}

std::uint64_t quotient(Scalar scalar, std::int64_t a, std::int64_t b) {
  if (b == 0)
    return 0;
  if (!isSigned(scalar))
    return std::uint64_t(a) / std::uint64_t(b);
  return b == -1 ? 0 - std::uint64_t(a) : std::uint64_t(a / b);
}

std::optional<Constant> computeInteger(Op op, Scalar scalar, std::int64_t a, std::int64_t b) {
  const std::uint64_t x = a, y = b;
  switch (op) {
  case Op::Negate:
    return wrapped(0 - x, scalar);
  case Op::Complement:
    return wrapped(~x, scalar);
  case Op::Add:
    return wrapped(x + y, scalar);
  case Op::Subtract:
    return wrapped(x - y, scalar);
  case Op::Multiply:
    return wrapped(x * y, scalar);
  case Op::Divide:
    return wrapped(quotient(scalar, a, b), scalar);
  case Op::Remainder:
    return wrapped(b ? x - quotient(scalar, a, b) * y : 0, scalar);
  case Op::BitAnd:
    return wrapped(x & y, scalar);
  case Op::BitOr:
    return wrapped(x | y, scalar);
  case Op::BitXor:
    return wrapped(x ^ y, scalar);
  case Op::ShiftLeft:
    return wrapped(x << y % bitsOf(scalar), scalar);
  case Op::ShiftRight:
    return wrapped(isSigned(scalar) ? a >> y % bitsOf(scalar) : x >> y % bitsOf(scalar), scalar);
  default:
    return scalar == Scalar::ULong ? compare(op, x, y) : compare(op, a, b);
  }
}

} // namespace

Constant Constant::of(const ir::Expr &literal) {
  return {literal.type.scalar, literal.integer, literal.real};
}

ir::Expr Constant::toLiteral(Location location) const {
  ir::Expr literal = isReal() ? ir::makeReal(real, scalar) : ir::makeInteger(integer, scalar);
  literal.location = location;
  return literal;
}

Constant Constant::convertedTo(Scalar target) const {
  if (target == Scalar::Bool)
    return truth(isTrue());
  if (target >= Scalar::Float) {
    if (isReal())
      return rounded(real, target);
    return scalar == Scalar::ULong ? rounded(std::uint64_t(integer), target)
                                   : rounded(integer, target);
  }
  if (!isReal())
    return wrapped(integer, target);
  // APFloat saturates, and gives 0 for NaN, just as Brook does.
  llvm::APSInt result(bitsOf(target), !isSigned(target));
  bool isExact = false;
  llvm::APFloat(real).convertToInteger(result, llvm::APFloat::rmTowardZero, &isExact);
  return wrapped(result.getZExtValue(), target);
}

std::optional<Constant> compute(const ir::Expr &node, llvm::ArrayRef<Constant> operands) {
  if (!node.type.isScalar() || operands.empty())
    return std::nullopt;
  const Constant &a = operands.front(), &b = operands.back();
  switch (node.op) {
  case Op::Convert:
    return a.convertedTo(node.type.scalar);
  case Op::Not:
    return truth(!a.isTrue());
  case Op::And:
    return truth(a.isTrue() && b.isTrue());
  case Op::Or:
    return truth(a.isTrue() || b.isTrue());
  case Op::Select:
    return operands[a.isTrue() ? 1 : 2];
  default:
    return a.isReal() ? computeReal(node.op, a.scalar, a.real, b.real)
                      : computeInteger(node.op, a.scalar, a.integer, b.integer);
  }
}

std::optional<Constant> evaluate(const ir::Expr &expr, const KnownValues &known) {
  if (!expr.type.isScalar())
    return std::nullopt;
  if (expr.op == Op::Literal || expr.op == Op::Zero)
    return Constant::of(expr);
  if (expr.op == Op::Variable) {
    if (expr.variable->initializer)
      return evaluate(*expr.variable->initializer, known);
    const auto found = known.find(expr.variable);
    return found == known.end() ? std::nullopt : std::optional(found->second);
  }
  llvm::SmallVector<Constant, 3> operands;
  for (const ir::Expr &operand : expr.operands) {
    const std::optional<Constant> value = evaluate(operand, known);
    if (!value)
      return std::nullopt;
    operands.push_back(*value);
  }
  return compute(expr, operands);
}

} // namespace brookc::kernel
