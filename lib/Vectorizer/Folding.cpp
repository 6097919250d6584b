// The part of Builder that makes the primitive operations, and simplifies them.

#include "Vectorizer/Builder.h"

namespace brookc::vectorizer {
namespace {

bool isNumber(const Node &node, int value) {
  return node.isLiteral() && (isReal(node.type) ? node.real == value : node.integer == value);
}

bool isOperator(const Node &node, Op op) { return node.kind == Kind::Operator && node.op == op; }

/// `Integer` has the operands' signedness. The result is to be wrapped.
template <class Integer> std::uint64_t fold(Op op, Integer a, Integer b) {
  const auto left = static_cast<std::uint64_t>(a), right = static_cast<std::uint64_t>(b);
  switch (op) {
  case Op::Add:
    return left + right;
  case Op::Subtract:
    return left - right;
  case Op::Multiply:
    return left * right;
  case Op::Divide:
    return a / b;
  case Op::Remainder:
    return a % b;
  case Op::BitAnd:
    return left & right;
  case Op::BitOr:
    return left | right;
  case Op::BitXor:
    return left ^ right;
  case Op::ShiftLeft:
    return left << right;
  case Op::ShiftRight:
    return a >> right;
  case Op::Less:
    return a < b;
  case Op::LessEqual:
    return a <= b;
  default:
    return (a == b) == (op == Op::Equal);
  }
}

double foldReals(Op op, double a, double b) {
  return op == Op::Add ? a + b : op == Op::Subtract ? a - b : op == Op::Multiply ? a * b : a / b;
}

/// What an operation on integers or Bools comes to, if its literal operand decides that.
Node *simplify(Op op, Node *left, Node *right) {
  const bool isZero = isNumber(*right, 0), isOne = isNumber(*right, 1);
  if (isZero &&
      isOneOf(op, {Op::Add, Op::Subtract, Op::BitOr, Op::BitXor, Op::ShiftLeft, Op::ShiftRight}))
    return left;
  if (isZero && isOneOf(op, {Op::Multiply, Op::BitAnd}))
    return right;
  if (isOne && left->type == Scalar::Bool)
    return op == Op::BitAnd ? left : right;
  return isOne && isOneOf(op, {Op::Multiply, Op::Divide}) ? left : nullptr;
}

/// Whether the two are a uint shifted left, and the bits that this loses.
bool areRotation(const Node &high, const Node &low) {
  return high.type == Scalar::UInt && isOperator(high, Op::ShiftLeft) &&
         isOperator(low, Op::ShiftRight) && &high[0] == &low[0] && high[1].isLiteral() &&
         low[1].isLiteral() && high[1].integer + low[1].integer == 32;
}

} // namespace

Node *Builder::literal(const ir::Expr &literal) {
  const Scalar type = literal.type.scalar;
  return value({.kind = Kind::Literal,
                .type = type == Scalar::Bool ? type : std::max(type, Scalar::Int),
                .integer = literal.integer,
                .real = literal.real});
}

Node *Builder::integer(std::int64_t value, Scalar type) {
  return literal(ir::makeInteger(value, type));
}

Node *Builder::number(double value, Scalar type) {
  return isReal(type) ? literal(ir::makeReal(value, type))
                      : integer(static_cast<std::int64_t>(value), type);
}

Node *Builder::apply(Op op, Node *left, Node *right) {
  if (op == Op::Greater || op == Op::GreaterEqual)
    return apply(op == Op::Greater ? Op::Less : Op::LessEqual, right, left);
  const Scalar type = ir::isComparison(op) ? Scalar::Bool : left->type;
  // A comparison of vectors gives numbers, which are often tested again.
  if (op == Op::NotEqual && isNumber(*right, 0) && left->kind == Kind::Select &&
      isNumber((*left)[1], 1) && isNumber((*left)[2], 0))
    return &(*left)[0];
  // A double holds enough bits for a float's result to be rounded only once.
  if (isReal(type) && left->isLiteral() && right->isLiteral())
    return number(foldReals(op, left->real, right->real), type);
  if (isReal(left->type))
    return value({Kind::Operator, type, {left, right}, op});

  if (left->isLiteral() && right->isLiteral())
    return integer(
        static_cast<std::int64_t>(left->type == Scalar::ULong
                                      ? fold<std::uint64_t>(op, left->integer, right->integer)
                                      : fold<std::int64_t>(op, left->integer, right->integer)),
        type);
  const bool joins = isOneOf(op, {Op::Add, Op::BitOr, Op::BitXor});
  if ((joins || isOneOf(op, {Op::Multiply, Op::BitAnd})) &&
      (left->isLiteral() || (isOperator(*right, Op::ShiftLeft) && areRotation(*right, *left))))
    std::swap(left, right);
  if (joins && areRotation(*left, *right))
    return value({.kind = Kind::Rotate,
                  .type = type,
                  .operands = {&(*left)[0]},
                  .rotation = (*left)[1].integer});
  if (Node *simpler = simplify(op, left, right))
    return simpler;
  return value({Kind::Operator, type, {left, right}, op});
}

Node *Builder::negate(Node *operand) {
  if (isReal(operand->type))
    return operand->isLiteral() ? number(-operand->real, operand->type)
                                : value({Kind::Operator, operand->type, {operand}, Op::Negate});
  if (operand->type != Scalar::Bool)
    return apply(Op::Subtract, integer(0, operand->type), operand);
  if (operand->isLiteral())
    return integer(!operand->integer, Scalar::Bool);
  return isOperator(*operand, Op::Not) ? &(*operand)[0]
                                       : value({Kind::Operator, Scalar::Bool, {operand}, Op::Not});
}

Node *Builder::select(Node *condition, Node *then, Node *otherwise) {
  if (then == otherwise || condition->isLiteral())
    return condition->integer ? then : otherwise;
  if (isOperator(*condition, Op::Not))
    return select(&(*condition)[0], otherwise, then);
  if (then->type == Scalar::Bool)
    return isNumber(*then, 1) ? apply(Op::BitOr, condition, otherwise)
                              : apply(Op::BitOr, apply(Op::BitAnd, condition, then),
                                      apply(Op::BitAnd, negate(condition), otherwise));
  if (isOperator(*condition, Op::Less) && !isReal(then->type)) {
    if (condition->operands == Nodes{then, otherwise})
      return intrinsic("min", condition->operands);
    if (condition->operands == Nodes{otherwise, then})
      return intrinsic("max", condition->operands);
  }
  return value({Kind::Select, then->type, {condition, then, otherwise}});
}

Node *Builder::convert(Node *operand, Scalar type) {
  if (operand->type == type)
    return operand;
  if (operand->isLiteral() && !isReal(operand->type) && !isReal(type))
    return integer(operand->integer, type);
  if (operand->isLiteral() && operand->type == Scalar::Int)
    return number(static_cast<double>(operand->integer), type);
  if (operand->isLiteral() && isReal(operand->type) && isReal(type))
    return number(operand->real, type);
  return value({Kind::Convert, type, {operand}});
}

Node *Builder::bitcast(Node *operand, Scalar type) {
  return isReal(operand->type) != isReal(type) ? value({Kind::Bitcast, type, {operand}})
                                               : convert(operand, type);
}

Node *Builder::intrinsic(std::string_view name, Nodes operands) {
  const Scalar type = operands.front()->type;
  return value({.kind = Kind::Intrinsic,
                .type = type,
                .operands = std::move(operands),
                .text = std::string(name)});
}

} // namespace brookc::vectorizer
