// Expressions, by C's grammar and precedence.

#include "Kernel/Literals.h"
#include "Kernel/Parser.h"

#include "llvm/ADT/STLExtras.h"

namespace brookc::kernel {

using namespace ir;
using llvm::StringRef;

namespace {

struct Operator {
  llvm::StringLiteral spelling;
  Op op;
  int precedence = 0;
};

constexpr Operator binaryOperators[] = {
    {"||", Op::Or, 1},         {"&&", Op::And, 2},          {"|", Op::BitOr, 3},
    {"^", Op::BitXor, 4},      {"&", Op::BitAnd, 5},        {"==", Op::Equal, 6},
    {"!=", Op::NotEqual, 6},   {"<", Op::Less, 7},          {"<=", Op::LessEqual, 7},
    {">", Op::Greater, 7},     {">=", Op::GreaterEqual, 7}, {"<<", Op::ShiftLeft, 8},
    {">>", Op::ShiftRight, 8}, {"+", Op::Add, 9},           {"-", Op::Subtract, 9},
    {"*", Op::Multiply, 10},   {"/", Op::Divide, 10},       {"%", Op::Remainder, 10},
    {"or", Op::Or, 1},         {"and", Op::And, 2},         {"xor", Op::BitXor, 4}};

constexpr Operator prefixOperators[] = {
    {"+", Op::Add}, {"-", Op::Negate}, {"~", Op::Complement}, {"!", Op::Not}, {"not", Op::Not}};

const Operator *findOperator(llvm::ArrayRef<Operator> table, StringRef spelling) {
  const auto *found =
      llvm::find_if(table, [&](const Operator &entry) { return entry.spelling == spelling; });
  return found == table.end() ? nullptr : found;
}

} // namespace

Expr Parser::parseExpression() {
  Level level(*this, false);
  const std::size_t start = cursor.position();
  Expr value = parseAssignment();
  while (cursor.accept(",")) {
    Expr right = parseAssignment();
    value = checker.comma(std::move(value), std::move(right));
    record(SyntaxNode::Comma, start, value);
    level.grow();
  }
  return value;
}

Expr Parser::parseDropped() {
  const std::size_t start = cursor.position();
  return recorded(SyntaxNode::Evaluate, start, checker.drop(parseExpression()));
}

Expr Parser::parseAssignment() {
  Level level(*this, false);
  const std::size_t start = cursor.position();
  Expr target = parseConditional();
  // Comparisons that end in '=' have been consumed by now.
  const Token &token = cursor.peek();
  if (token.kind != Token::Punctuator || !token.text.ends_with("="))
    return target;
  cursor.next();
  const Operator *compound = findOperator(binaryOperators, token.text.drop_back());
  Expr value = [&] {
    const Level nested(*this, true);
    return cursor.at("{") && !compound && !target.type.isArray() && !target.type.isVoid()
               ? checker.initialize(target.type, parseInitializer())
               : parseAssignment();
  }();
  level.grow();
  value = compound ? checker.update(compound->op, token, std::move(target), std::move(value))
                   : checker.assign(std::move(target), std::move(value));
  return recorded(SyntaxNode::Assignment, start, std::move(value), &token);
}

Expr Parser::parseConditional() {
  Level level(*this, false);
  const std::size_t start = cursor.position();
  Expr test = parseBinary(1);
  const Location location = cursor.location();
  if (!cursor.accept("?"))
    return test;
  level.grow();
  const Level nested(*this, true);
  Expr then = parseExpression();
  cursor.expect(":");
  Expr otherwise = parseAssignment();
  return recorded(SyntaxNode::Conditional, start,
                  checker.select(std::move(test), std::move(then), std::move(otherwise), location));
}

Expr Parser::parseBinary(int lowest) {
  Level level(*this, false);
  const std::size_t start = cursor.position();
  Expr left = parseUnary();
  while (true) {
    const Operator *found = findOperator(binaryOperators, cursor.peek().text);
    if (!found || found->precedence < lowest)
      return left;
    const Token &token = cursor.next();
    Expr right = parseBinary(found->precedence + 1);
    left = checker.binary(found->op, token, std::move(left), std::move(right));
    record(SyntaxNode::Binary, start, left, &token);
    level.grow();
  }
}

// In C, `not` is a name like any other.
bool Parser::isOwnName(const Token &token) const {
  return token.kind == Token::Identifier &&
         (names.isLocal(token.text) || names.isKernel(token.text));
}

Expr Parser::parseUnary() {
  Level level(*this, true);
  const std::size_t start = cursor.position();
  const Token &token = cursor.peek();
  if (cursor.at("*") || cursor.at("&"))
    fail(token.location, diag::err_not_in_kernels, "pointers");
  if (cursor.accept("__extension__"))
    return parseUnary();
  if (cursor.at("sizeof"))
    return recorded(SyntaxNode::Sizeof, start, parseSizeof());
  if (cursor.accept("++") || cursor.accept("--"))
    return recorded(SyntaxNode::Increment, start, increment(token, parseUnary()));
  if (const Operator *found = findOperator(prefixOperators, token.text);
      found && !isOwnName(token)) {
    cursor.next();
    return recorded(SyntaxNode::Unary, start, checker.unary(found->op, token, parseUnary()));
  }
  if (atParenthesizedType())
    return parseCast(level);
  return parsePostfix(start, parsePrimary(), level);
}

bool Parser::atParenthesizedType() const {
  return cursor.at("(") && !atConstructor(1) && atType(1);
}

Expr Parser::parseSizeof() {
  const Location location = cursor.next().location;
  Type type;
  if (atParenthesizedType()) {
    cursor.next();
    type = parseTypeName();
    cursor.expect(")");
  } else {
    type = parseUnary().type;
  }
  if (!type.size())
    fail(location, diag::err_unsized_operand, type);
  return Constant{Scalar::ULong, std::int64_t(type.size())}.toLiteral(location);
}

Expr Parser::parseCast(Level &level) {
  const std::size_t start = cursor.position();
  const Location location = cursor.next().location;
  const Type type = parseTypeName();
  cursor.expect(")");
  if (cursor.at("{") && !type.isVoid())
    return parsePostfix(
        start,
        recorded(SyntaxNode::CompoundLiteral, start, checker.initialize(type, parseInitializer())),
        level);
  return recorded(SyntaxNode::Cast, start, checker.cast(parseUnary(), type, location));
}

Expr Parser::parsePostfix(std::size_t start, Expr base, Level &level) {
  for (;; level.grow()) {
    const Token &token = cursor.peek();
    if (cursor.accept(".")) {
      base = checker.member(std::move(base), cursor.expectName());
      record(SyntaxNode::Member, start, base, &token);
    } else if (cursor.accept("[")) {
      Expr index = parseExpression();
      cursor.expect("]");
      base = checker.subscript(std::move(base), std::move(index), token.location);
      record(SyntaxNode::Subscript, start, base, &token);
    } else if (cursor.accept("++") || cursor.accept("--")) {
      base = increment(token, std::move(base));
      base.yieldsOld = true;
      record(SyntaxNode::Increment, start, base, &token);
    } else if (cursor.at("->")) {
      fail(token.location, diag::err_not_in_kernels, "pointers");
    } else if (cursor.at("(")) {
      fail(token.location, diag::err_not_callable, base.type);
    } else {
      return base;
    }
  }
}

Expr Parser::parseLiteral() {
  const Token &token = cursor.peek();
  if (token.kind == Token::Number) {
    Expr literal = parseNumber(cursor.next(), checker.realScalar, *this);
    checker.noteType(literal.type);
    return literal;
  }
  if (token.kind == Token::Character)
    return parseCharacter(cursor.next(), *this);
  // C programmers explain an assertion by writing assert(test && "reason").
  if (cursor.since(0).back().text != "&&")
    fail(token.location, diag::err_stray_string);
  parseStrings();
  return Constant{Scalar::Bool, 1}.toLiteral(token.location);
}

Expr Parser::parsePrimary() {
  const std::size_t start = cursor.position();
  if (isOneOf(cursor.peek().kind, {Token::Number, Token::Character, Token::String}))
    return recorded(SyntaxNode::Literal, start, parseLiteral());
  if (!cursor.accept("("))
    return parseNamed();
  Expr value = parseExpression();
  cursor.expect(")");
  return recorded(SyntaxNode::Parentheses, start, std::move(value));
}

Expr Parser::increment(const Token &token, Expr target) {
  return checker.update(token.text == "++" ? Op::Add : Op::Subtract, token, std::move(target),
                        Constant{Scalar::Int, 1}.toLiteral(token.location));
}

std::int64_t Parser::parseConstant(StringRef what, std::int64_t low, std::int64_t high) {
  const std::size_t start = cursor.position();
  const std::int64_t value = checker.requireConstant(parseConditional(), what, low, high);
  record(SyntaxNode::Constant, start, makeInteger(value, Scalar::Long));
  return value;
}

} // namespace brookc::kernel
