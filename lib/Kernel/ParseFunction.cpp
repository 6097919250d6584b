// A kernel's attribute, signature and outermost block.

#include "Kernel/Limits.h"
#include "Kernel/Overloads.h"
#include "Kernel/Parser.h"
#include "Kernel/Signature.h"

#include "llvm/ADT/STLExtras.h"

namespace brookc::kernel {

using namespace ir;

namespace {

/// Whether a `break` or a `continue` inside `parent` belongs to it.
bool hasJump(const Stmt &parent, StmtKind jump) {
  return llvm::any_of(parent.body, [&](const Stmt &stmt) {
    const bool catches = isLoop(stmt) || (jump == StmtKind::Break && stmt.kind == StmtKind::Switch);
    return stmt.kind == jump || (!catches && hasJump(stmt, jump));
  });
}

bool isEndless(const Stmt &loop) {
  const std::optional<Constant> test = loop.value ? evaluate(*loop.value) : std::nullopt;
  return !loop.value || (test && test->isTrue());
}

bool canComplete(const Stmt &stmt) {
  switch (stmt.kind) {
  case StmtKind::Block:
    return llvm::all_of(stmt.body, canComplete);
  case StmtKind::If:
    return stmt.body.size() == 1 || llvm::any_of(stmt.body, canComplete);
  case StmtKind::Loop:
    return !isEndless(stmt) || hasJump(stmt, StmtKind::Break);
  case StmtKind::DoWhile:
    return hasJump(stmt, StmtKind::Break) ||
           (!isEndless(stmt) && (canComplete(stmt.body[0]) || hasJump(stmt, StmtKind::Continue)));
  case StmtKind::Switch: {
    bool hasDefault = false, reachesEnd = true;
    for (const Stmt &inner : stmt.body) {
      hasDefault |= inner.kind == StmtKind::Case && !inner.value;
      reachesEnd = inner.kind == StmtKind::Case || (reachesEnd && canComplete(inner));
    }
    return !hasDefault || reachesEnd || hasJump(stmt, StmtKind::Break);
  }
  default:
    return stmt.kind != StmtKind::Return && stmt.kind != StmtKind::Discard;
  }
}

} // namespace

Parser::Parser(llvm::ArrayRef<Token> tokens, HostScope &host, Module &module, Module &storage,
               Diagnostics &diagnostics, Scalar realScalar)
    : Reporter(diagnostics), diagnostics(diagnostics), storage(storage), cursor(tokens, *this),
      names(host, module, *this), checker(*this, storage, realScalar),
      isDryRun(&storage != &module) {}

Parser::Level::Level(Parser &parser, bool nests)
    : parser(parser), outerNesting(parser.nesting), outerHeight(std::exchange(parser.height, 0)) {
  if (nests && ++parser.nesting > limits::nesting) {
    parser.report(parser.cursor.location(), diag::err_nesting_limit, limits::nesting);
    throw LimitExceeded();
  }
}

Parser::Level::~Level() {
  parser.nesting = outerNesting;
  parser.height = std::max(parser.height, outerHeight);
}

void Parser::Level::grow() {
  if (++parser.height > limits::chain) {
    parser.report(parser.cursor.location(), diag::err_chain_limit, limits::chain);
    throw LimitExceeded();
  }
}

void Parser::record(SyntaxNode::Kind kind, std::size_t start, const Expr &meaning,
                    const Token *key) {
  if (!syntax)
    return;
  const llvm::ArrayRef<Token> tokens = cursor.since(start);
  syntax->add(kind, tokens.begin(), tokens.end(), key ? key : tokens.begin(), meaning);
}

Expr Parser::recorded(SyntaxNode::Kind kind, std::size_t start, Expr value, const Token *key) {
  record(kind, start, value, key);
  return value;
}

Function *Parser::parseKernel(SyntaxNode *tree) {
  if (tree)
    syntax.emplace();
  const Names::Scope parameters(names);
  try {
    Function signature;
    parseSignature(signature);
    signature.isDefined = cursor.at("{");
    if (!signature.isDefined && !cursor.at(";"))
      cursor.failExpecting("'{' or ';'");
    function = &declareKernel(std::move(signature));
    if (cursor.at("{"))
      parseBody();
    record(SyntaxNode::Kernel, 0);
    if (tree)
      *tree = syntax->take();
  } catch (const Refused &) {
    return function;
  } catch (const LimitExceeded &) {
    return function;
  }
  return function;
}

void Parser::parseSignature(Function &signature) {
  while (cursor.at("Attribute") && cursor.at("[", 1))
    parseAttribute(signature);
  const Specifiers specifiers = parseSpecifiers(Context::Kernel);
  refusePointer();
  const Token &name = cursor.expectName();
  signature.name = name.text;
  signature.location = name.location;
  signature.result = specifiers.type.plain();
  signature.isStatic = specifiers.isStatic;
  signature.isReduction = specifiers.isReduce;
  checker.noteType(signature.result);

  cursor.expect("(");
  if (cursor.at("void") && cursor.at(")", 1))
    cursor.next();
  if (!cursor.at(")")) {
    do
      signature.parameters.push_back(&parseParameter(signature));
    while (cursor.accept(","));
  }
  cursor.expect(")");
  record(SyntaxNode::Signature, 0, {}, &name);
  signature.comment = cursor.takeComments();
  checkSignature(signature, *this);
}

void Parser::parseAttribute(Function &signature) {
  cursor.next();
  cursor.expect("[");
  if (const Token &name = cursor.expectName(); name.text != "GroupSize")
    fail(name.location, diag::err_unknown_attribute, name.text);
  cursor.expect("(");
  signature.groupSize = parseConstant("a group size", 1, limits::groupSize);
  while (cursor.accept(",")) {
    const Location location = cursor.location();
    if (parseConstant("a group size", 1, limits::groupSize) != 1)
      fail(location, diag::err_group_axes);
  }
  cursor.expect(")");
  cursor.expect("]");
}

Variable &Parser::parseParameter(Function &signature) {
  const std::size_t start = cursor.position();
  const Specifiers specifiers = parseSpecifiers(Context::Parameter);
  refusePointer();
  Variable &parameter = storage.addVariable({.type = specifiers.type,
                                             .location = cursor.location(),
                                             .isConst = specifiers.isConst,
                                             .pushLimit = specifiers.pushLimit});
  const Token &name = cursor.peek();
  parameter.name = cursor.atName() ? cursor.next().text.str()
                                   : "unnamed" + std::to_string(signature.parameters.size() + 1);
  const auto refuse = [&](llvm::StringRef why) {
    fail(parameter.location, diag::err_bad_parameter, parameter.name, why);
  };
  if (parameter.type.isVoid())
    fail(parameter.location, diag::err_void_object, parameter.name);

  parseGatherExtents(parameter);
  const bool isStream = cursor.at("<");
  if (isStream)
    cursor.skipBrackets(cursor.position()); // The sizes mean nothing.
  if (isStream && (parameter.type.isArray() || cursor.at("[")))
    refuse("cannot be both a stream and an array");
  if (cursor.at("="))
    refuse("cannot have a default value");

  parameter.role = specifiers.role.value_or(isStream ? Role::Input : Role::Constant);
  if (parameter.type.isArray()) {
    if (specifiers.role && parameter.role != Role::Output)
      refuse("must be a stream, not an array");
    parameter.role = specifiers.role ? Role::Scatter : Role::Gather;
  } else if (!isStream && parameter.role == Role::Output) {
    signature.helperReason = "has an 'out' parameter, " + quoted(parameter.name) + ", without '<>'";
  } else if (!isStream && (parameter.role == Role::Iterator || parameter.role == Role::Vout)) {
    refuse("needs '<>' after its name");
  }
  if (parameter.role == Role::Iterator && !parameter.type.isReal())
    refuse("is an iterator, so it must be made of floats");
  if (parameter.isConst && specifiers.role && parameter.role != Role::Iterator)
    refuse("is a result, so it cannot be const");

  checker.noteType(parameter.type);
  names.declareVariable(parameter);
  record(SyntaxNode::Parameter, start, makeReference(parameter), &name);
  return parameter;
}

void Parser::parseGatherExtents(Variable &parameter) {
  auto &extents = parameter.type.extents;
  for (std::size_t axis = 0; cursor.accept("["); ++axis) {
    unsigned extent = 0;
    if (!cursor.at("]")) {
      // An extent such as the n of g[n] is known only when the kernel runs.
      const Expr value = parseConditional();
      if (!value.type.isInteger() || evaluate(value))
        extent = checker.requireConstant(value, "an extent", 1, limits::extent);
    }
    extents.insert(extents.begin() + axis, extent);
    cursor.expect("]");
  }
}

Function &Parser::declareKernel(Function signature) {
  // Host code calls by name alone, so it can launch only one overload.
  Function *earlier = nullptr;
  for (Function *overload : names.overloadsOf(signature.name))
    if (haveSameParameterTypes(signature, *overload) ||
        (!earlier && ((signature.hasHostEntry && overload->hasHostEntry) ||
                      !names.mayOverload(signature.name))))
      earlier = overload;
  if (!earlier || isDryRun) {
    Function &added = storage.functions.emplace_back(std::move(signature));
    if (!isDryRun)
      names.declareKernel(added);
    return added;
  }
  checkRedeclaration(signature, *earlier, *this);
  if (signature.isDefined) {
    signature.isStatic |= earlier->isStatic;
    signature.groupSize = std::max(signature.groupSize, earlier->groupSize);
    if (signature.comment.empty())
      signature.comment = earlier->comment;
    *earlier = std::move(signature);
  }
  return *earlier;
}

void Parser::parseBody() {
  Stmt body{StmtKind::Block, cursor.next().location};
  while (!cursor.at("}") && !cursor.atEnd())
    parseStatement(body.body);
  closeBlock(body);

  for (Variable *temporary : llvm::reverse(checker.temporaries))
    body.body.insert(body.body.begin(), makeDeclare(*temporary));
  function->body = std::move(body);
  if (!function->result.isVoid() && refusedWords.empty())
    checkReturns(function->body.end);
}

void Parser::checkReturns(Location end) {
  if (!canComplete(function->body))
    return;
  bool returns = false;
  forEachStmt(function->body, [&](Stmt &stmt) { returns |= stmt.kind == StmtKind::Return; });
  if (!returns)
    fail(end, diag::err_return_nothing, function->name, function->result);
  report(end, diag::warn_missing_return, function->name);
  function->body.body.push_back({StmtKind::Return, end, Expr{Op::Zero, function->result, {}, end}});
}

} // namespace brookc::kernel
