// Which identifiers each macro may expand to, over all of its definitions, skipped ones too.
#pragma once

#include "clang/Basic/IdentifierTable.h"
#include "clang/Lex/Token.h"
#include "llvm/ADT/StringSet.h"

namespace brookc::analysis {

/// The spelling of an identifier or keyword, raw or not. Empty for any other token.
llvm::StringRef nameOf(const clang::Token &token);

class MacroGraph {
public:
  /// What holds for an identifier, or for anything that it may expand to.
  enum Trait : unsigned {
    Conditional = 1, ///< A macro that is defined under an #if.
    Varies = 2,      ///< The same, where that may change more than a literal.
    Pastes = 4,      ///< A macro that uses ##.
    Jumps = 8,       ///< `goto`, `case` and the like.
    Controls = 16,   ///< `if`, `for` and the like.
    NamesCode = 32,  ///< Neither a macro nor a keyword.
  };

  MacroGraph(clang::IdentifierTable &identifiers, const clang::LangOptions &language)
      : identifiers(identifiers), language(language) {}

  void addDefinition(llvm::StringRef name,
                     std::optional<llvm::ArrayRef<llvm::StringRef>> parameters,
                     llvm::ArrayRef<clang::Token> body, bool isConditional);
  /// Comes after the last definition.
  void propagateTraits();

  unsigned traitsOf(llvm::StringRef name) const;
  /// Adds all that `names` may expand to.
  void close(llvm::StringSet<> &names) const;
  /// The macros that have this trait.
  llvm::StringSet<> macrosWith(Trait trait) const;

private:
  struct Macro {
    std::vector<llvm::StringRef> names; ///< In its bodies, other than parameters.
    std::vector<Macro *> users;
    unsigned traits = 0;
    bool hasParameters = false;
  };

  unsigned traitsOfWord(llvm::StringRef word) const;

  clang::IdentifierTable &identifiers;
  const clang::LangOptions &language;
  llvm::StringMap<Macro> macros;
};

} // namespace brookc::analysis
