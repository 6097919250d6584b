// Looks around in a token sequence without running off its ends.
#pragma once

#include "Kernel/Kernel.h"

#include "llvm/ADT/STLExtras.h"

namespace brookc::frontend {

class TokenView {
public:
  static constexpr unsigned none = ~0U;

  explicit TokenView(llvm::ArrayRef<kernel::Token> tokens);

  llvm::ArrayRef<kernel::Token> all() const { return tokens; }
  unsigned size() const { return tokens.size(); }

  /// Empty outside the sequence.
  llvm::StringRef operator[](unsigned at) const { return at < size() ? tokens[at].text : ""; }
  bool is(unsigned at, std::initializer_list<llvm::StringRef> texts) const {
    return llvm::is_contained(texts, (*this)[at]);
  }
  bool isKind(unsigned at, kernel::Token::Kind kind) const {
    return at < size() && tokens[at].kind == kind;
  }
  bool isWord(unsigned at) const { return isKind(at, kernel::Token::Identifier); }
  /// A word that C++ does not reserve.
  bool isName(unsigned at) const;
  /// `int`, `unsigned` and the like.
  bool isTypeKeyword(unsigned at) const;
  /// `static`, `const` and the like.
  bool isModifier(unsigned at) const;
  /// The position after the token at `at` and, if that opens a bracket, after its partner.
  unsigned skip(unsigned at) const { return at < size() ? next[at] : size(); }

private:
  llvm::ArrayRef<kernel::Token> tokens;
  std::vector<unsigned> next;
};

} // namespace brookc::frontend
