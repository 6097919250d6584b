// Walks the tokens of one kernel, and collects the comments that it passes.
#pragma once

#include "Kernel/Kernel.h"
#include "Kernel/Reporter.h"

namespace brookc::kernel {

class TokenCursor {
public:
  TokenCursor(llvm::ArrayRef<Token> tokens, Reporter reporter);

  /// Past the end there are empty tokens, at the location of the last.
  const Token &peek(unsigned ahead = 0) const;
  bool at(llvm::StringRef text, unsigned ahead = 0) const { return peek(ahead).text == text; }
  /// Whether the token is an identifier that C does not reserve.
  bool atName(unsigned ahead = 0) const;
  bool atEnd() const { return index == tokens.size(); }
  Location location() const { return peek().location; }

  const Token &next();
  bool accept(llvm::StringRef text);
  void expect(llvm::StringRef text);
  const Token &expectName();
  /// A missing semicolon at the end of a line is reported, and parsing goes on.
  void expectSemicolon(llvm::StringRef after, const Diagnostics &lines);
  [[noreturn]] void failExpecting(llvm::StringRef what) const;

  std::size_t position() const { return index; }
  llvm::ArrayRef<Token> since(std::size_t start) const {
    return tokens.slice(start, index - start);
  }
  /// Moves to the end of the statement that begins at `start`.
  void skipStatement(std::size_t start);
  /// Moves past the bracket that closes the one at `start`.
  void skipBrackets(std::size_t start);

  /// The comments passed since the last call.
  std::string takeComments() { return std::exchange(comments, {}); }

private:
  llvm::ArrayRef<Token> tokens;
  Reporter reporter;
  Token end;
  std::size_t index = 0;
  std::string comments;
};

/// Adds lines to a comment.
void appendComment(std::string &comment, llvm::StringRef lines);

} // namespace brookc::kernel
