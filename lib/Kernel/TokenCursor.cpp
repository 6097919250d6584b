#include "Kernel/TokenCursor.h"

#include "llvm/ADT/STLExtras.h"

namespace brookc::kernel {
namespace {

constexpr llvm::StringLiteral keywords[] = {
    "break",  "case",    "char",   "const",  "continue", "default",  "do",       "double",
    "else",   "enum",    "extern", "float",  "for",      "goto",     "if",       "int",
    "long",   "return",  "short",  "signed", "sizeof",   "static",   "register", "struct",
    "switch", "typedef", "union",  "void",   "unsigned", "volatile", "while"};

} // namespace

TokenCursor::TokenCursor(llvm::ArrayRef<Token> tokens, Reporter reporter)
    : tokens(tokens), reporter(reporter) {
  if (!tokens.empty())
    end.location = tokens.back().location;
}

const Token &TokenCursor::peek(unsigned ahead) const {
  return index + ahead < tokens.size() ? tokens[index + ahead] : end;
}

bool TokenCursor::atName(unsigned ahead) const {
  const Token &token = peek(ahead);
  return token.kind == Token::Identifier && !llvm::is_contained(keywords, token.text);
}

const Token &TokenCursor::next() {
  const Token &token = peek();
  appendComment(comments, token.comment);
  if (!atEnd())
    ++index;
  return token;
}

bool TokenCursor::accept(llvm::StringRef text) {
  if (!at(text))
    return false;
  next();
  return true;
}

void TokenCursor::expect(llvm::StringRef text) {
  if (!accept(text))
    failExpecting(quoted(text));
}

const Token &TokenCursor::expectName() {
  if (!atName())
    failExpecting("a name");
  return next();
}

void TokenCursor::expectSemicolon(llvm::StringRef after, const Diagnostics &lines) {
  if (accept(";"))
    return;
  const Token &last = tokens[index - 1];
  if (!at("}") && lines.lineOf(last.location).line == lines.lineOf(location()).line)
    failExpecting("';'");
  reporter.report(last.location, diag::err_expected_semicolon, after);
}

void TokenCursor::failExpecting(llvm::StringRef what) const {
  reporter.fail(location(), diag::err_expected, what,
                atEnd() ? "the end of the kernel" : quoted(peek().text));
}

void TokenCursor::skipStatement(std::size_t start) {
  index = start;
  const bool hasBlock = llvm::is_contained({"{", "if", "for", "while", "switch"}, peek().text);
  unsigned braces = 0;
  while (!atEnd() && (braces || !at("}"))) {
    const llvm::StringRef text = next().text;
    braces += text == "{";
    braces -= text == "}";
    if (!braces && (text == ";" || (text == "}" && hasBlock)) && !at("else"))
      return;
  }
}

void TokenCursor::skipBrackets(std::size_t start) {
  index = start;
  const llvm::StringRef open = peek().text;
  const llvm::StringRef close = open == "(" ? ")" : open == "[" ? "]" : ">";
  unsigned depth = 0;
  do {
    depth += at(open);
    depth -= at(close);
    next();
  } while (depth && !atEnd() && !at("{") && !at("}"));
}

void appendComment(std::string &comment, llvm::StringRef lines) {
  if (!comment.empty() && !lines.empty())
    comment += '\n';
  comment += lines.rtrim('\n');
}

} // namespace brookc::kernel
