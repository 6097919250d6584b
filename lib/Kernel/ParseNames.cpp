// Operands that begin with a name: variables, constants, constructors and every kind of call.

#include "Kernel/Literals.h"
#include "Kernel/Overloads.h"
#include "Kernel/Parser.h"

#include "llvm/ADT/StringExtras.h"

#include <limits>

namespace brookc::kernel {

using namespace ir;
using llvm::StringRef;

namespace {

/// Joins tokens with spaces, except around brackets and after unary operators.
std::string spell(llvm::ArrayRef<Token> tokens) {
  std::string text;
  bool afterOperand = false, wantsSpace = false;
  for (const Token &token : tokens) {
    const bool isTight = token.text.size() == 1 && StringRef("()[].,").contains(token.text);
    if (wantsSpace && !(isTight && afterOperand))
      text += ' ';
    text += token.text;
    const bool isOperand =
        token.kind != Token::Punctuator || token.text == ")" || token.text == "]";
    wantsSpace = isOperand || token.text == "," || (afterOperand && !isTight);
    afterOperand = isOperand;
  }
  return text;
}

/// The macros of <math.h>, such as isnan and NAN, leave names that begin with __builtin_.
StringRef unqualified(StringRef name) {
  name.consume_front("__builtin_");
  name.consume_front("::");
  name.consume_front("std::");
  return name;
}

} // namespace

Parser::QualifiedName Parser::peekName(unsigned ahead) const {
  QualifiedName name;
  while (true) {
    const unsigned colons = cursor.at("::", ahead + name.tokens);
    if ((name.tokens && !colons) || !cursor.atName(ahead + name.tokens + colons))
      return name;
    name.text += (colons ? "::" : "") + cursor.peek(ahead + name.tokens + colons).text.str();
    name.tokens += colons + 1;
  }
}

Token Parser::takeName(const QualifiedName &name) {
  const Token whole{Token::Identifier, name.text, cursor.location()};
  for (unsigned count = 0; count < name.tokens; ++count)
    cursor.next();
  return whole;
}

void Parser::refuseName(const Token &name, const HostName &meaning, diag::ID unknown,
                        StringRef hint) {
  if (meaning.kind == HostName::Unusable) {
    report(name.location, diag::err_host_name, name.text, meaning.reason);
    noteDeclared(name.text, meaning.location);
  } else if (meaning.kind != HostName::Undeclared || !refusedWords.contains(name.text)) {
    report(name.location, unknown, name.text, hint);
  }
  throw Refused();
}

Expr Parser::parseNamed() {
  const std::size_t start = cursor.position();
  const Location location = cursor.location();
  const QualifiedName qualified = peekName();
  if (!qualified.tokens) {
    if (!atConstructor())
      cursor.failExpecting("an expression");
    const Type type = parseTypeWords();
    record(SyntaxNode::Type, start, {Op::Zero, type});
    return recorded(SyntaxNode::Construct, start,
                    checker.construct(type, parseArguments(), location));
  }

  const Token name = takeName(qualified);
  if (name.text == "indexof" && !names.isLocal(name.text))
    return recorded(SyntaxNode::IndexOf, start, parseIndexOf(location));
  if (name.text == "static_cast" && cursor.accept("<")) {
    const Type type = parseTypeName();
    cursor.expect(">");
    cursor.expect("(");
    Expr value = parseExpression();
    cursor.expect(")");
    return recorded(SyntaxNode::Cast, start, checker.cast(std::move(value), type, location));
  }
  const Token *last = &cursor.since(start).back();
  if (!syntax)
    return cursor.at("(") ? parseCall(name) : parseValue(name);

  const bool isFunction = names.isKernel(name.text) || Checker::isBuiltin(unqualified(name.text)) ||
                          name.text.starts_with("__builtin_");
  const HostName meaning =
      isFunction && !names.isLocal(name.text) ? HostName() : names.lookup(name.text);
  const bool isType = meaning.kind == HostName::Type;
  if (isType)
    record(SyntaxNode::Type, start, {Op::Zero, meaning.type});
  if (!cursor.at("("))
    return recorded(isType ? SyntaxNode::CompoundLiteral : SyntaxNode::Name, start,
                    parseValue(name), last);
  return recorded(isType ? SyntaxNode::Construct : SyntaxNode::Call, start, parseCall(name), last);
}

Expr Parser::parseValue(const Token &name) {
  if ((name.text == "true" || name.text == "false") && !names.isLocal(name.text))
    return Constant{Scalar::Bool, name.text == "true"}.toLiteral(name.location);

  HostName meaning = names.lookup(name.text);
  if (meaning.kind == HostName::Constant) {
    meaning.value.location = name.location;
    checker.noteType(meaning.value.type);
    return std::move(meaning.value);
  }
  if (meaning.kind == HostName::Type && cursor.at("{") && !meaning.type.isVoid())
    return checker.initialize(meaning.type, parseInitializer());
  if (meaning.kind == HostName::Type)
    fail(name.location, diag::err_not_a_value, name.text, "a type");
  if (names.isKernel(name.text))
    fail(name.location, diag::err_not_a_value, name.text, "a kernel");
  if (Checker::isBuiltin(name.text) && !refusedWords.contains(name.text))
    fail(name.location, diag::err_not_a_value, name.text, "a built-in function");
  if (refusedWords.contains(name.text))
    throw Refused();
  refuseName(name, meaning, diag::err_undeclared, names.suggestValue(name.text));
}

// A variable cannot be called, so one named `min` does not hide the function.
Expr Parser::parseCall(const Token &name) {
  const Token plain{name.kind, unqualified(name.text), name.location};
  const bool isLocalType =
      names.isLocal(name.text) && names.lookup(name.text).kind == HostName::Type;
  if (!isLocalType) {
    if (!name.text.contains("std::") && names.isKernel(plain.text))
      return parseKernelCall(plain, Checker::isBuiltin(plain.text));
    if (std::optional<Expr> special = parseSpecialCall(plain))
      return std::move(*special);
    if (Checker::isBuiltin(plain.text))
      return checker.callBuiltin(plain, parseArguments(plain.text));
  }

  const HostName meaning = names.lookup(name.text);
  if (meaning.kind == HostName::Type)
    return checker.construct(meaning.type, parseArguments(), name.location);
  if (meaning.kind == HostName::Constant)
    fail(name.location, diag::err_not_callable, meaning.value.type);
  if (const StringRef last = name.text.rsplit("::").second; names.isKernel(last))
    return parseKernelCall({name.kind, last, name.location}, /*hidesBuiltin=*/false);
  refuseName(name, meaning, diag::err_unknown_function, names.suggestFunction(name.text));
}

// A kernel hides the built-in of its name, except where the call cannot mean the kernel.
Expr Parser::parseKernelCall(const Token &name, bool hidesBuiltin) {
  std::vector<Expr> arguments = parseArguments(hidesBuiltin ? name.text : "");
  const std::vector<Function *> overloads = names.overloadsOf(name.text);
  Function *callee = resolveOverload(overloads, arguments, hidesBuiltin, name.location, *this);
  const bool isItself = callee && function && function->name == callee->name &&
                        haveSameParameterTypes(*function, *callee);
  if (hidesBuiltin &&
      (!callee || isItself || callee->isReduction || arguments.size() != callee->parameters.size()))
    return checker.callBuiltin(name, std::move(arguments));
  if (callee)
    return checker.call(*callee, std::move(arguments), name.location);
  report(name.location, diag::err_no_overload, name.text, spellTypes(arguments));
  for (const Function *overload : overloads)
    noteDeclared(overload->name, overload->location);
  throw Refused();
}

// The calls that take text.
std::optional<Expr> Parser::parseSpecialCall(const Token &name) {
  if (name.text == "printf")
    return parsePrintf(name.location);
  if (name.text == "assert")
    return parseAssert(name.location);

  if (name.text != "nan" && name.text != "nanf")
    return std::nullopt;
  cursor.expect("(");
  parseStrings();
  cursor.expect(")");
  const Scalar scalar = name.text == "nanf" ? Scalar::Float : checker.realScalar;
  return Constant{scalar, 0, std::numeric_limits<double>::quiet_NaN()}.toLiteral(name.location);
}

std::vector<Expr> Parser::parseArguments(StringRef builtin) {
  std::vector<Expr> arguments;
  cursor.expect("(");
  if (!cursor.at(")")) {
    do {
      if (cursor.at("&") && Checker::isBuiltinOutput(builtin, arguments.size()))
        cursor.next();
      arguments.push_back(parseAssignment());
    } while (cursor.accept(","));
  }
  cursor.expect(")");
  return arguments;
}

// `indexof s.x` is (indexof s).x, so the operand is a bare name.
Expr Parser::parseIndexOf(Location location) {
  unsigned parentheses = 0;
  while (cursor.accept("("))
    ++parentheses;
  Expr position = checker.indexOf(parseValue(cursor.expectName()), location);
  while (parentheses--)
    cursor.expect(")");
  return position;
}

Expr Parser::parsePrintf(Location location) {
  std::vector<PrintArgument> arguments;
  cursor.expect("(");
  if (!cursor.at(")")) {
    do {
      PrintArgument argument{cursor.location()};
      if (cursor.peek().kind == Token::String)
        argument.text = parseStrings();
      else if (function && (cursor.accept("__func__") || cursor.accept("__FUNCTION__")))
        argument.text = function->name;
      else
        argument.value = parseAssignment();
      arguments.push_back(std::move(argument));
    } while (cursor.accept(","));
  }
  cursor.expect(")");
  return checker.print(std::move(arguments), location);
}

Expr Parser::parseAssert(Location location) {
  cursor.expect("(");
  const std::size_t start = cursor.position();
  Expr check = makeExpr(Op::Assert, Type(), checker.condition(parseAssignment()));
  check.location = location;
  check.text = spell(cursor.since(start));
  cursor.expect(")");
  return check;
}

std::string Parser::parseStrings() {
  if (cursor.peek().kind != Token::String)
    cursor.failExpecting("a string");
  std::string text;
  while (cursor.peek().kind == Token::String)
    text += parseString(cursor.next(), *this);
  return text;
}

} // namespace brookc::kernel
