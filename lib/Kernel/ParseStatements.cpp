// Statements, and recovery from the mistakes in them.

#include "Kernel/Parser.h"

#include "llvm/Support/SaveAndRestore.h"

namespace brookc::kernel {

using namespace ir;

bool Parser::recovering(llvm::function_ref<void()> parse, void (TokenCursor::*skip)(std::size_t)) {
  const std::size_t start = cursor.position();
  try {
    parse();
    return true;
  } catch (const Refused &) {
    if (cursor.atEnd())
      throw;
    (cursor.*skip)(start);
    for (const Token &token : cursor.since(start))
      refusedWords.insert(token.text);
    return false;
  }
}

Stmt Parser::begin(StmtKind kind) {
  const Location location = cursor.next().location;
  return {.kind = kind, .location = location, .comment = cursor.takeComments()};
}

void Parser::parseStatement(Statements &into) {
  const Level level(*this, true);
  const std::size_t first = into.size();
  recovering([&] { parseUnrecovered(into); }, &TokenCursor::skipStatement);
  if (first < into.size())
    appendComment(into[first].comment, cursor.takeComments());
}

void Parser::parseUnrecovered(Statements &into) {
  const Token &token = cursor.peek();
  const bool isDiscard = cursor.at("discard") && cursor.at(";", 1) && !names.isLocal("discard");
  const auto add = [&, start = cursor.position()](SyntaxNode::Kind kind, Stmt stmt) {
    into.push_back(std::move(stmt));
    record(kind, start);
  };
  if (cursor.at("{"))
    into.push_back(parseBlock());
  else if (cursor.at("if"))
    add(SyntaxNode::If, parseIf());
  else if (cursor.at("while"))
    add(SyntaxNode::Loop, parseWhile());
  else if (cursor.at("do"))
    add(SyntaxNode::Loop, parseDo());
  else if (cursor.at("for"))
    add(SyntaxNode::Loop, parseFor());
  else if (cursor.at("switch"))
    add(SyntaxNode::Switch, parseSwitch());
  else if (cursor.at("break") || cursor.at("continue") || cursor.at("return") || isDiscard)
    into.push_back(parseJump());
  else if (cursor.at("case") || cursor.at("default"))
    fail(token.location, diag::err_misplaced, token.text, "directly inside a switch");
  else if (cursor.at("goto") || (cursor.atName() && cursor.at(":", 1)))
    fail(token.location, diag::err_not_in_kernels, "'goto' or labels");
  else
    parseSimple(into);
}

void Parser::parseSimple(Statements &into) {
  // C++ attributes, such as [[fallthrough]], change nothing that a kernel computes.
  while (cursor.at("[") && cursor.at("[", 1))
    cursor.skipBrackets(cursor.position());
  if (cursor.accept(";"))
    return;
  if (atDeclaration())
    return parseDeclaration(into);
  const Location location = cursor.location();
  Expr value = parseDropped();
  expectSemicolon("an expression");
  if (value.op != Op::Literal)
    into.push_back({StmtKind::Evaluate, location, std::move(value)});
}

Stmt Parser::parseBlock() {
  const Names::Scope scope(names);
  const std::size_t start = cursor.position();
  Stmt block{StmtKind::Block, cursor.next().location};
  while (!cursor.at("}") && !cursor.atEnd())
    parseStatement(block.body);
  closeBlock(block);
  record(SyntaxNode::Block, start);
  return block;
}

void Parser::closeBlock(Stmt &block) {
  block.end = cursor.location();
  cursor.expect("}");
  if (!block.body.empty())
    appendComment(block.body.back().comment, cursor.takeComments());
}

Stmt Parser::parseSubstatement() {
  if (cursor.at("{"))
    return parseBlock();
  if (cursor.at("}"))
    cursor.failExpecting("a statement");
  const Names::Scope scope(names);
  const std::size_t start = cursor.position();
  Stmt block{StmtKind::Block, cursor.location()};
  parseStatement(block.body);
  record(SyntaxNode::Block, start);
  return block;
}

Stmt Parser::parseLoopBody() {
  const llvm::SaveAndRestore inLoop(enclosing.inLoop, true);
  return parseSubstatement();
}

Expr Parser::parseTest() {
  const std::size_t start = cursor.position();
  return recorded(SyntaxNode::Condition, start, checker.condition(parseExpression()));
}

Expr Parser::parseCondition() {
  if (!cursor.at("("))
    cursor.failExpecting("'('");
  Expr test = makeInteger(0, Scalar::Bool);
  recovering(
      [&] {
        cursor.next();
        test = parseTest();
        cursor.expect(")");
      },
      &TokenCursor::skipBrackets);
  return test;
}

Stmt Parser::parseIf() {
  Stmt stmt = begin(StmtKind::If);
  stmt.value = parseCondition();
  stmt.body.push_back(parseSubstatement());
  if (cursor.accept("else"))
    stmt.body.push_back(parseSubstatement());
  return stmt;
}

Stmt Parser::parseWhile() {
  Stmt loop = begin(StmtKind::Loop);
  loop.value = parseCondition();
  loop.body.push_back(parseLoopBody());
  return loop;
}

Stmt Parser::parseDo() {
  Stmt loop = begin(StmtKind::DoWhile);
  loop.body.push_back(parseLoopBody());
  cursor.expect("while");
  loop.value = parseCondition();
  expectSemicolon("'do ... while'");
  return loop;
}

Stmt Parser::parseFor() {
  const Names::Scope scope(names);
  Stmt loop = begin(StmtKind::Loop);
  Stmt around{StmtKind::Block, loop.location};
  if (!cursor.at("("))
    cursor.failExpecting("'('");
  recovering(
      [&] {
        cursor.next();
        parseSimple(around.body);
        if (!cursor.at(";"))
          loop.value = parseTest();
        cursor.expect(";");
        if (!cursor.at(")"))
          loop.step = parseDropped();
        cursor.expect(")");
      },
      &TokenCursor::skipBrackets);
  loop.body.push_back(parseLoopBody());
  if (around.body.empty())
    return loop;
  around.comment = std::exchange(loop.comment, {});
  around.body.push_back(std::move(loop));
  return around;
}

Stmt Parser::parseSwitch() {
  Stmt stmt = begin(StmtKind::Switch);
  cursor.expect("(");
  const Token plus{Token::Punctuator, "+"};
  const llvm::StringRef what = "the value of a switch";
  stmt.value = checker.unary(Op::Add, plus, checker.requireInteger(parseExpression(), what));
  if (stmt.value->type.isVector())
    fail(stmt.value->location, diag::err_needs_integer, what, stmt.value->type);
  cursor.expect(")");
  cursor.expect("{");

  const Names::Scope scope(names);
  const llvm::SaveAndRestore inSwitch(enclosing.inSwitch, true);
  std::map<std::optional<std::int64_t>, Location> seen;
  while (!cursor.at("}") && !cursor.atEnd()) {
    if (cursor.at("case") || cursor.at("default"))
      recovering([&] { stmt.body.push_back(parseLabel(stmt.value->type, seen)); },
                 &TokenCursor::skipStatement);
    else
      parseStatement(stmt.body);
  }
  closeBlock(stmt);
  return stmt;
}

Stmt Parser::parseLabel(const Type &type, std::map<std::optional<std::int64_t>, Location> &seen) {
  const bool isDefault = cursor.at("default");
  Stmt label = begin(StmtKind::Case);
  std::optional<std::int64_t> key;
  if (!isDefault) {
    const std::size_t start = cursor.position();
    const Expr written =
        checker.convert(checker.requireInteger(parseConditional(), "a case"), type);
    key = checker.requireConstant(written, "a case", INT64_MIN, INT64_MAX);
    label.value = Constant{type.scalar, *key}.toLiteral(written.location);
    record(SyntaxNode::Constant, start, *label.value);
  }
  cursor.expect(":");
  if (const auto [earlier, isNew] = seen.emplace(key, label.location); !isNew) {
    report(label.location, diag::err_duplicate_case,
           key ? "a case " + std::to_string(*key) : "a default");
    report(earlier->second, diag::note_earlier_case);
  }
  return label;
}

Stmt Parser::parseJump() {
  const std::size_t start = cursor.position();
  const Token &word = cursor.peek();
  Stmt stmt = begin(cursor.at("break")      ? StmtKind::Break
                    : cursor.at("continue") ? StmtKind::Continue
                    : cursor.at("return")   ? StmtKind::Return
                                            : StmtKind::Discard);
  if (stmt.kind == StmtKind::Break && !enclosing.inLoop && !enclosing.inSwitch)
    fail(word.location, diag::err_misplaced, word.text, "inside a loop or a switch");
  if (stmt.kind == StmtKind::Continue && !enclosing.inLoop)
    fail(word.location, diag::err_misplaced, word.text, "inside a loop");

  const Type &result = function->result;
  if (stmt.kind == StmtKind::Return && cursor.at(";")) {
    if (!result.isVoid())
      fail(word.location, diag::err_return_nothing, function->name, result);
  } else if (stmt.kind == StmtKind::Return && !result.isVoid()) {
    stmt.value = cursor.at("{") ? checker.initialize(result, parseInitializer())
                                : checker.convert(parseExpression(), result);
  } else if (stmt.kind == StmtKind::Return) {
    Expr value = parseExpression();
    if (!value.type.isVoid())
      fail(value.location, diag::err_return_value, function->name);
    Statements steps{makeEvaluate(checker.drop(std::move(value)))};
    steps.push_back(std::move(stmt));
    stmt = makeBlock(std::move(steps));
  }
  expectSemicolon(quoted(word.text));
  if (word.text == "return" || word.text == "discard")
    record(word.text == "return" ? SyntaxNode::Return : SyntaxNode::Discard, start);
  else if (word.text == "break")
    record(SyntaxNode::Break, start);
  return stmt;
}

} // namespace brookc::kernel
