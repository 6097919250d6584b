#include "Vectorizer/Arithmetic.h"

#include <cmath>

namespace brookc::vectorizer {
namespace {

Node *divideIntegers(Builder &b, Op op, Node *dividend, Node *divisor) {
  if (divisor->isLiteral() && divisor->integer > 0)
    return b.apply(op, dividend, divisor);
  const Scalar type = dividend->type;
  Node *zero = b.integer(0, type);
  Node *isZero = b.apply(Op::Equal, divisor, zero);
  Node *negates = ir::Type(type).isSigned() ? b.apply(Op::Equal, divisor, b.integer(-1, type))
                                            : b.integer(false, Scalar::Bool);
  Node *safe = b.select(b.apply(Op::BitOr, isZero, negates), b.integer(1, type), divisor);
  Node *quotient = b.apply(Op::Divide, dividend, safe);
  if (op == Op::Remainder)
    return b.apply(Op::Subtract, dividend, b.apply(Op::Multiply, quotient, safe));
  return b.select(isZero, zero, b.select(negates, b.negate(dividend), quotient));
}

/// No fraction reaches the cast, because GCC turns (float)(int)a into a rounding that gives -0.
Node *saturate(Builder &b, Node *real, Scalar to) {
  const bool isSigned = ir::Type(to).isSigned();
  const int bits = static_cast<int>(sizeOf(to)) * 8 - isSigned;
  const auto most = static_cast<std::int64_t>(~std::uint64_t(0) >> (64 - bits));
  const auto constant = [&](double value) { return b.number(value, real->type); };
  Node *limit = constant(std::ldexp(1, bits));
  Node *size = isSigned ? b.intrinsic("fabs", {real}) : real;
  Node *isTooLarge = b.apply(Op::LessEqual, limit, size);
  Node *isCast =
      b.apply(Op::BitAnd, b.apply(Op::LessEqual, constant(1), size), b.negate(isTooLarge));
  Node *bound = b.integer(most, to);
  if (isSigned)
    bound = b.select(b.apply(Op::Less, real, constant(0)), b.integer(~most, to), bound);
  return b.select(isTooLarge, bound, b.convert(b.select(isCast, real, constant(0)), bound->type));
}

Node *libraryCall(Builder &b, std::string_view name, Nodes operands) {
  const Scalar type = operands.front()->type;
  return b.value({.kind = Kind::LibraryCall,
                  .type = type,
                  .operands = std::move(operands),
                  .text = std::string(name)});
}

/// Gives `quick` where it `isRight`, and calls the library elsewhere.
Node *orLibraryCall(Builder &b, Node *isRight, Node *quick, std::string_view name,
                    const Nodes &operands) {
  b.slots.push_back(quick);
  b.branch(b.negate(isRight), [&] { b.slots.back() = libraryCall(b, name, operands); });
  Node *result = b.slots.back();
  b.slots.pop_back();
  return result;
}

/// While the quotient is a whole number that a real holds exactly, it is the right one or one too
/// many, and the remainder of a fused multiply-add is exact.
Node *fmod(Builder &b, Node *dividend, Node *divisor) {
  const auto constant = [&](double value) { return b.number(value, dividend->type); };
  Node *x = b.intrinsic("fabs", {dividend}), *y = b.intrinsic("fabs", {divisor});
  Node *quotient = b.intrinsic("trunc", {b.apply(Op::Divide, x, y)});
  Node *rest = b.intrinsic("fma", {b.negate(quotient), y, x});
  rest = b.select(b.apply(Op::Less, rest, constant(0)), b.apply(Op::Add, rest, y), rest);
  Node *largest = constant(dividend->type == Scalar::Float ? 0x1p24 : 0x1p53);
  Node *isExact =
      b.apply(Op::BitAnd, b.apply(Op::Less, quotient, largest), b.apply(Op::Equal, rest, rest));

  return orLibraryCall(b, isExact, b.intrinsic("copysign", {rest, dividend}), "fmod",
                       {dividend, divisor});
}

/// One product, where the power of two is a normal number.
Node *ldexp(Builder &b, Node *value, Node *exponent) {
  const bool isFloat = value->type == Scalar::Float;
  const std::int64_t bias = isFloat ? 127 : 1023;
  const Scalar word = isFloat ? Scalar::UInt : Scalar::ULong;
  Node *biased = b.apply(Op::Add, exponent, b.integer(bias));
  Node *isNormal = b.apply(Op::BitAnd, b.apply(Op::Less, b.integer(0), biased),
                           b.apply(Op::LessEqual, biased, b.integer(2 * bias)));
  Node *bits = b.apply(Op::ShiftLeft, b.convert(biased, word), b.integer(isFloat ? 23 : 52, word));
  Node *product = b.apply(Op::Multiply, value, b.value({Kind::Bitcast, value->type, {bits}}));
  return orLibraryCall(b, isNormal, product, "ldexp", {value, b.convert(exponent, value->type)});
}

/// Halves go away from zero. Adding a whole half would carry up the number just below one.
Node *round(Builder &b, Node *value) {
  Node *almostHalf =
      b.number(0.5 - (value->type == Scalar::Float ? 0x1p-25 : 0x1p-54), value->type);
  return b.intrinsic("trunc",
                     {b.apply(Op::Add, value, b.intrinsic("copysign", {almostHalf, value}))});
}

} // namespace

Node *operate(Builder &b, Op op, const Nodes &operands) {
  Node *left = operands.front(), *right = operands.back();
  const Scalar type = left->type;
  switch (op) {
  case Op::Negate:
    return b.negate(left);
  case Op::Complement:
    return b.apply(Op::BitXor, left, b.integer(-1, type));
  case Op::ShiftLeft:
  case Op::ShiftRight:
    return b.apply(op, left, b.apply(Op::BitAnd, right, b.integer(sizeOf(type) * 8 - 1, type)));
  case Op::Divide:
  case Op::Remainder:
    if (!isReal(type))
      return divideIntegers(b, op, left, right);
    return op == Op::Divide ? b.apply(op, left, right) : fmod(b, left, right);
  default:
    if (type == Scalar::Bool)
      return b.apply(op, convert(b, left, Scalar::Int), convert(b, right, Scalar::Int));
    return b.apply(op, left, right);
  }
}

Node *convert(Builder &b, Node *value, Scalar to) {
  if (value->type == to)
    return value;
  if (to == Scalar::Bool)
    return b.apply(Op::NotEqual, value, b.number(0, value->type));
  if (value->type == Scalar::Bool)
    return b.select(value, b.number(1, to), b.number(0, to));
  if (isReal(value->type) && !isReal(to))
    return saturate(b, value, to);
  if (to >= Scalar::Int)
    return b.convert(value, to);
  Node *whole = b.convert(value, Scalar::Int);
  if (!ir::Type(to).isSigned())
    return b.apply(Op::BitAnd, whole, b.integer(-1, to));
  Node *spare = b.integer(32 - sizeOf(to) * 8);
  return b.apply(Op::ShiftRight, b.apply(Op::ShiftLeft, whole, spare), spare);
}

Node *callLibrary(Builder &b, const ir::Builtin &builtin, Nodes operands) {
  const std::string_view name = builtin.libraryName;
  const Scalar type = operands.front()->type;
  if (builtin.accuracy == ir::Builtin::Instruction || name == "sqrt")
    return b.intrinsic(name, std::move(operands));
  if (name == "rsqrt")
    return b.apply(Op::Divide, b.number(1, type), b.intrinsic("sqrt", std::move(operands)));
  if (name == "fmod")
    return fmod(b, operands[0], operands[1]);
  if (name == "ldexp")
    return ldexp(b, operands[0], operands[1]);
  if (name == "round")
    return round(b, operands[0]);
  return libraryCall(b, name, std::move(operands));
}

} // namespace brookc::vectorizer
