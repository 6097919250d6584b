// What the C++ compiler may see in a function that brookc did not.
//
// Host text is preprocessed again when it is compiled, perhaps with other -D flags. So any arm of
// an #if may come or go, and a macro that is defined under one may expand to something else.
#pragma once

#include "Frontend/Program.h"

#include "clang/Lex/Token.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/StringSet.h"

namespace brookc::analysis {

/// The doubts about one function's body.
class Doubts {
public:
  /// Why not even its control flow can be trusted, if so. Completes "a function that ...".
  std::string obstacle;
  /// Identifiers that may be used where the AST shows no use.
  llvm::StringSet<> hiddenNames;

  /// Whether `inner` is compiled whenever `outer` is.
  bool accompanies(clang::SourceLocation inner, clang::SourceLocation outer) const;
  bool hasDirectiveBetween(clang::SourceLocation first, clang::SourceLocation last) const;
  /// Whether a #pragma applies to the statement that starts here.
  bool followsPragma(clang::SourceLocation location) const;

private:
  friend class DoubtFinder;
  explicit Doubts(const clang::SourceManager &sources) : sources(sources) {}

  const clang::SourceManager &sources;
  std::vector<clang::SourceRange> optionalText;
  std::vector<clang::SourceLocation> directives;
  llvm::DenseSet<clang::SourceLocation> afterPragmas;
};

class DoubtFinder {
public:
  explicit DoubtFinder(const frontend::Program &program);

  Doubts inspect(const clang::FunctionDecl &function) const;
  /// Whether the text here lies under an #if other than an include guard.
  bool isConditional(clang::SourceLocation location) const;
  /// Whether text that may be enabled later has this identifier.
  bool mayHide(llvm::StringRef name) const;

private:
  class BodyScan;

  /// All definitions of one name, skipped ones too.
  struct Macro {
    llvm::StringSet<> names; ///< In the bodies, and in those of the macros that they name.
    bool isConditional = false;
    bool isConstant = true; ///< No definition has parameters or identifiers.

    bool mayDiffer() const { return isConditional && !isConstant; }
  };

  void readDirectives();
  void addDefinition(llvm::ArrayRef<clang::Token> line, bool isConditional);
  void closeMacros();

  const frontend::Program &program;
  const clang::SourceManager &sources;
  llvm::StringMap<Macro> macros;
  std::vector<clang::SourceRange> conditionalText;
};

} // namespace brookc::analysis
