// What the preprocessor made of the user's files, kept so that their text can be edited in place.
// System headers have no part in it.
#pragma once

#include "Frontend/TokenFilter.h"

#include "clang/Basic/SourceManager.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/StringSet.h"

namespace clang {
class MacroInfo;
}

namespace brookc::frontend {

struct Directive {
  unsigned begin = 0; ///< The offset of its '#'.
  unsigned end = 0;   ///< The offset of its line's end.
  llvm::StringRef name;
  /// For an #include: its operand, with the quotes or angle brackets.
  llvm::StringRef header;
  /// For an #include that was reached: the file, if it was found.
  clang::OptionalFileEntryRef file;
  /// That file's text, unless an include guard kept it out or it is a system header.
  clang::FileID entered;
  bool isSystem = false;
  /// It opens a branch that was skipped.
  bool skipsBranch = false;
};

/// One inclusion of one of the user's files.
struct SourceFile {
  std::vector<Directive> directives; ///< In order, the skipped ones too.
  /// The offsets of Brook constructs that were skipped, and so not translated.
  std::vector<unsigned> untranslated;
  bool needsInlining = false;
};

/// An expansion of a macro in the user's code, at any depth.
struct MacroUse {
  llvm::StringRef name;
  llvm::StringRef arguments; ///< With their parentheses.
  const clang::MacroInfo *definition = nullptr;
  clang::SourceLocation location; ///< In a file: of the name, or of a macro that led to it.
  unsigned token = 0;             ///< How many tokens come before it.
  /// Uses with one epoch have no directive between them that could change a macro.
  unsigned epoch = 0;
};

/// After #line and -ffile-prefix-map.
SourceLine presumedLine(const clang::SourceManager &sources, const clang::LangOptions &language,
                        clang::SourceLocation location);

class SourceText {
public:
  explicit SourceText(const clang::SourceManager &sources, const clang::LangOptions &language)
      : sources(sources), language(language) {}

  const clang::SourceManager &sources;
  const clang::LangOptions &language;
  std::vector<Token> tokens;
  BrookSyntax syntax;
  llvm::MapVector<clang::FileID, SourceFile> files;
  std::vector<MacroUse> macroUses; ///< In order, without repeats within one expansion.
  /// The macros that stand for a number and are defined under a condition, by where it is spelled.
  llvm::DenseMap<clang::SourceLocation, llvm::StringRef> numericMacros;
  /// Every macro that the user's files or the command line define, at any point.
  llvm::StringSet<> macroNames;
  /// The macros with a definition that was skipped, and whether any such is object-like.
  llvm::StringMap<bool> skippedMacros;
  std::vector<std::string> missingHeaders;

  /// The token that a token in the AST is, or was made for.
  struct Origin {
    unsigned token = 0;
    /// Whether no token that an edit made for it comes before, or after.
    bool isFirst = true, isLast = true;
  };
  llvm::DenseMap<clang::SourceLocation, Origin> origins;

  clang::SourceLocation locationOf(unsigned token) const {
    return clang::SourceLocation::getFromRawEncoding(tokens[token].location);
  }
  std::optional<Origin> originOf(clang::SourceLocation location) const;

  /// The text in a file that a token comes from: itself, or the outermost use of a macro.
  struct Extent {
    clang::FileID file;
    unsigned begin = 0, end = 0;
  };
  Extent extentOf(unsigned token) const;
  /// The half-open range of tokens that share an Extent with `token`.
  std::pair<unsigned, unsigned> expansionOf(unsigned token) const;
};

} // namespace brookc::frontend
