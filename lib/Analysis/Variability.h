// What the C++ compiler may see in a function that brookc did not.
//
// Host text is preprocessed again when it is compiled, perhaps with other -D flags. So any arm of
// an #if may come or go, and a macro that is defined under one may expand to something else.
#pragma once

#include "Analysis/MacroGraph.h"
#include "Frontend/Program.h"

#include "llvm/ADT/DenseSet.h"

namespace brookc::analysis {

/// How one function's body may vary.
class Variability {
public:
  /// Why not even its control flow can be trusted, if so. Completes "a function that ...".
  std::string obstacle;
  /// Identifiers that may be used where the AST shows no use.
  llvm::StringSet<> hiddenNames;

  /// Whether the C++ compiler surely sees the same code.
  bool isInvariant() const { return obstacle.empty() && directives.empty() && codeMacros.empty(); }
  /// Whether a macro in this range may expand to other code.
  bool mayExpandDifferently(clang::SourceRange range) const;
  /// Whether `inner` is compiled whenever `outer` is.
  bool accompanies(clang::SourceLocation inner, clang::SourceLocation outer) const;
  bool hasDirectiveBetween(clang::SourceLocation first, clang::SourceLocation last) const;
  /// Whether a #pragma applies to the statement that starts here.
  bool followsPragma(clang::SourceLocation location) const;

private:
  friend class VariabilityFinder;
  explicit Variability(const clang::SourceManager &sources) : sources(sources) {}

  const clang::SourceManager &sources;
  std::vector<clang::SourceRange> optionalText;
  std::vector<clang::SourceLocation> directives, codeMacros;
  llvm::DenseSet<clang::SourceLocation> afterPragmas;
};

class VariabilityFinder {
public:
  explicit VariabilityFinder(const frontend::Program &program);

  Variability inspect(const clang::FunctionDecl &function) const;
  /// Whether the text here lies under an #if other than an include guard.
  bool isConditional(clang::SourceLocation location) const;
  /// Whether text that may be enabled later has this identifier.
  bool mayHide(llvm::StringRef name) const { return hiddenAnywhere.contains(name); }

private:
  class BodyScan;

  void readDirectives();
  void addDefinition(llvm::ArrayRef<clang::Token> line, bool isConditional);
  void addSystemMacros();

  const frontend::Program &program;
  const clang::SourceManager &sources;
  MacroGraph macros;
  llvm::StringSet<> hiddenAnywhere;
  /// A header of the user's was skipped or not found, so any name may be a macro.
  bool hasUnreadHeader = false;
  std::vector<clang::SourceRange> conditionalText;
};

} // namespace brookc::analysis
