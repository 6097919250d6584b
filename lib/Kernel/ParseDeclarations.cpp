// Local variables and typedefs.

#include "Kernel/Limits.h"
#include "Kernel/Parser.h"

namespace brookc::kernel {

using namespace ir;

namespace {

const Expr *findUse(const Expr &expr, const Variable &variable) {
  if (expr.variable == &variable)
    return &expr;
  for (const Expr &operand : expr.operands)
    if (const Expr *use = findUse(operand, variable))
      return use;
  return nullptr;
}

} // namespace

bool Parser::atDeclaration() const {
  if (cursor.at("typedef") || cursor.at("static") || cursor.at("register"))
    return true;
  // Two names in a row can only be a declaration, whether or not the first is known as a type.
  const QualifiedName name = peekName();
  if (name.tokens && cursor.peek(name.tokens).kind == Token::Identifier)
    return !cursor.at("indexof") && (atType() || !names.isLocal(name.text));
  // A statement that begins `float (*p)` declares, and one that builds a value has no use.
  return atType() && (!atConstructor() || cursor.at("*", 2));
}

void Parser::parseDeclaration(Statements &into) {
  const std::size_t start = cursor.position();
  Specifiers specifiers = parseSpecifiers(Context::Local);
  if (specifiers.isStatic && !specifiers.isConst)
    fail(specifiers.location, diag::err_not_in_kernels,
         "static variables, since elements share no state");
  if (cursor.accept(";"))
    return;
  do {
    refusePointer();
    const Token &name = cursor.expectName();
    if (cursor.at("<"))
      fail(name.location, diag::err_local_stream, name.text);
    if (specifiers.type.isVoid())
      fail(name.location, diag::err_void_object, name.text);
    if (!specifiers.isTypedef) {
      parseVariable(specifiers, name, into);
      continue;
    }
    if (Record *record = std::exchange(specifiers.unnamed, nullptr))
      record->name = name.text;
    names.declareType(name, parseExtents(specifiers.type, name.text, false));
  } while (cursor.accept(","));
  expectSemicolon("a declaration");
  record(SyntaxNode::Declaration, start);
}

void Parser::parseVariable(const Specifiers &specifiers, const Token &name, Statements &into) {
  const std::size_t start = cursor.position() - 1;
  Variable &variable =
      storage.addVariable({.name = name.text.str(),
                           .type = parseExtents(specifiers.type.plain(), name.text, true),
                           .role = specifiers.isShared ? Role::Shared : Role::Local,
                           .location = name.location,
                           .isConst = specifiers.isConst});
  checker.noteType(variable.type);
  const bool infersExtent = variable.type.isArray() && !variable.type.extents.front();
  if (!infersExtent && !specifiers.isDeduced)
    names.declareVariable(variable);

  std::optional<Expr> value;
  const Location location = cursor.location();
  const std::size_t initializer = cursor.position();
  if (specifiers.isDeduced)
    value = parseDeduced(variable);
  else if (cursor.accept("=") || cursor.at("{"))
    value = checker.initialize(variable.type, parseInitializer());
  else if (cursor.at("(") && variable.type.isNumeric())
    value = recorded(SyntaxNode::Construct, initializer,
                     checker.construct(variable.type, parseArguments(), location));
  if (value && specifiers.isShared)
    fail(location, diag::err_shared_initializer, name.text);

  if (infersExtent) {
    if (!value || !value->type.extents.front())
      fail(name.location, diag::err_missing_extent, name.text);
    variable.type = value->type;
    names.declareVariable(variable);
  }
  accountFor(variable);

  if (const Expr *use = value ? findUse(*value, variable) : nullptr)
    report(use->location, diag::warn_self_initializer, name.text);
  if (value && variable.isConst)
    if (const std::optional<Constant> constant = evaluate(*value, checker.constants))
      checker.constants[&variable] = *constant;
  record(SyntaxNode::Variable, start, makeReference(variable));
  into.push_back(makeDeclare(variable, std::move(value)));
}

Expr Parser::parseDeduced(Variable &variable) {
  if (variable.type.isArray())
    fail(variable.location, diag::err_not_in_kernels, "'auto' for an array");
  cursor.expect("=");
  Expr value = checker.loaded(parseAssignment());
  if (!value.type.isStruct())
    value = checker.requireNumber(std::move(value), "the value of an 'auto' variable");
  variable.type = value.type;
  names.declareVariable(variable);
  return value;
}

void Parser::accountFor(const Variable &variable) {
  if (variable.role == Role::Shared || variable.type.isNumeric()) {
    requireFits(variable.type, quoted(variable.name), limits::objectBytes, variable.location);
    return;
  }
  if (localBytes + variable.type.size() > limits::localBytes)
    fail(variable.location, diag::err_size_limit,
         "with " + quoted(variable.name) + ", this kernel's local arrays", limits::localBytes);
  localBytes += variable.type.size();
}

Initializer Parser::parseInitializer() {
  const std::size_t start = cursor.position();
  Initializer initializer{cursor.location()};
  if (!cursor.accept("{")) {
    initializer.value = parseAssignment();
    return initializer;
  }
  Level level(*this, true);
  while (!cursor.at("}")) {
    if (cursor.at(".") || cursor.at("["))
      fail(cursor.location(), diag::err_not_in_kernels, "designated initializers");
    initializer.items.push_back(parseInitializer());
    if (!cursor.accept(","))
      break;
  }
  cursor.expect("}");
  record(SyntaxNode::List, start);
  level.grow();
  return initializer;
}

} // namespace brookc::kernel
