// Unary, binary, conditional and assignment operators.

#include "Kernel/Checker.h"
#include "Kernel/Literals.h"

#include "llvm/ADT/STLExtras.h"

namespace brookc::kernel {

using namespace ir;

namespace {

bool isBitwise(Op op) { return kindOf(op) == ir::OpKind::Bitwise; }
bool isDivision(Op op) { return op == Op::Divide || op == Op::Remainder; }
bool dependsOnSign(Op op) {
  return isDivision(op) || op == Op::ShiftRight || kindOf(op) == ir::OpKind::Ordering;
}

bool hasEffect(const Expr &expr) {
  return expr.type.isVoid() || isStore(expr.op) || expr.op == Op::Call ||
         llvm::any_of(expr.operands, hasEffect);
}

std::string operandOf(const Token &token) { return "the operand of " + quoted(token.text); }

Expr locatedAt(Location location, Expr expr) {
  expr.location = location;
  return expr;
}

} // namespace

Expr Checker::unary(Op op, const Token &token, Expr operand) {
  operand = op == Op::Complement ? requireInteger(std::move(operand), operandOf(token))
                                 : requireNumber(std::move(operand), operandOf(token));
  const Type type = commonType(operand.type, operand.type);
  if (op == Op::Not && type.isScalar()) {
    Expr test = makeExpr(op, Scalar::Bool, condition(std::move(operand)));
    return makeConvert(locatedAt(token.location, std::move(test)), type);
  }
  operand = coerce(std::move(operand), type);
  if (op == Op::Add)
    return operand;
  Expr result = locatedAt(token.location, makeExpr(op, type, std::move(operand)));
  if (op == Op::Negate && result[0].op == Op::Literal)
    return evaluate(result)->toLiteral(token.location);
  return result;
}

Expr Checker::logical(Op op, Expr left, Expr right) {
  const Type type = commonType(left.type, right.type);
  const Type operands = type.isScalar() ? Scalar::Bool : type;
  left = convert(std::move(left), operands);
  right = convert(std::move(right), operands);
  return makeConvert(makeExpr(op, operands, std::move(left), std::move(right)), type);
}

Expr Checker::binary(Op op, const Token &token, Expr left, Expr right) {
  for (Expr *operand : {&left, &right})
    *operand = isBitwise(op) ? requireInteger(std::move(*operand), operandOf(token))
                             : requireNumber(std::move(*operand), operandOf(token));
  if (op == Op::And || op == Op::Or)
    return logical(op, std::move(left), std::move(right));

  const Type type =
      commonType(left.type, isShift(op) ? right.type.withScalar(Scalar::Int) : right.type);
  if (isDivision(op) && type.isInteger())
    if (const auto divisor = evaluate(right); divisor && !divisor->isTrue())
      report(token.location, diag::warn_divide_by_zero);
  for (Expr *operand : {&left, &right}) {
    if (isWrappedLiteral(*operand) && type.scalar == Scalar::Int && dependsOnSign(op))
      report(operand->location, diag::warn_negative_literal, operand->text, operand->integer);
    *operand = convert(std::move(*operand), type);
  }

  const Type result = isComparison(op) && type.isScalar() ? Scalar::Bool : type;
  Expr operation = makeExpr(op, result, std::move(left), std::move(right));
  return makeConvert(locatedAt(token.location, std::move(operation)), type);
}

Expr Checker::select(Expr test, Expr then, Expr otherwise, Location location) {
  test = requireNumber(std::move(test), "a condition");
  if (test.type.isScalar())
    test = condition(std::move(test));
  then = loaded(std::move(then));
  otherwise = loaded(std::move(otherwise));

  Type type = then.type;
  if (type.isNumeric() && otherwise.type.isNumeric()) {
    if (type != otherwise.type || test.type.isVector())
      type = commonType(type, otherwise.type);
    if (test.type.isVector()) {
      type.width = commonType(type, test.type).width;
      const Type testType = test.type.withWidth(type.width);
      test = convert(std::move(test), testType);
    }
    then = convert(std::move(then), type);
    otherwise = convert(std::move(otherwise), type);
  } else if (type != otherwise.type) {
    fail(location, diag::err_select_arms, type, otherwise.type);
  } else if (type.isArray()) {
    fail(location, diag::err_not_in_kernels, "'?:' to choose between arrays");
  } else {
    test = condition(std::move(test));
  }
  return locatedAt(
      location, makeExpr(Op::Select, type, std::move(test), std::move(then), std::move(otherwise)));
}

Expr Checker::comma(Expr left, Expr right) {
  right = loaded(std::move(right));
  if (right.type.isArray())
    fail(right.location, diag::err_needs_number, "the operand of ','", right.type);
  const Type type = right.type;
  return makeExpr(Op::Comma, type, drop(std::move(left)), std::move(right));
}

Expr Checker::assign(Expr target, Expr value) {
  requireWritable(target, "the target of an assignment");
  value = convert(std::move(value), target.type);
  return makeAssign(std::move(target), std::move(value));
}

Expr Checker::update(Op op, const Token &token, Expr target, Expr value) {
  requireWritable(target, operandOf(token));
  Expr old{Op::OldValue, target.type, {}, target.location};
  value = convert(binary(op, token, std::move(old), std::move(value)), target.type);
  return makeAssign(std::move(target), std::move(value));
}

Expr Checker::drop(Expr value) {
  if (!hasEffect(value))
    report(value.location, diag::warn_no_effect);
  while (value.op == Op::Comma && value.operands.size() == 1) {
    Expr operand = std::move(value[0]);
    value = std::move(operand);
  }
  if (!hasEffect(value) || value.op == Op::Zero)
    return locatedAt(value.location, makeInteger(0));
  if (value.type.isArray())
    fail(value.location, diag::err_needs_number, "this operand", value.type);
  return value;
}

} // namespace brookc::kernel
