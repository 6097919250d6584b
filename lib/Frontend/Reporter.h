// Prints Brook's diagnostics with Clang's renderer, under the -W and -R flags. It also receives
// Clang's own errors, and only collects them: most are for the C++ compiler to report.
#pragma once

#include "Frontend/Frontend.h"
#include "Support/Diagnostics.h"

#include "clang/Basic/Diagnostic.h"
#include "llvm/ADT/StringSet.h"

namespace clang {
class TextDiagnostic;
}

namespace brookc::frontend {

struct ClangError {
  unsigned id = 0;
  clang::SourceLocation location;
  std::string message;
  /// The types that the message names, as opaque QualTypes, and the text that it underlines.
  llvm::SmallVector<void *, 2> types;
  clang::SourceRange range;
};

class Reporter final : public Diagnostics, public clang::DiagnosticConsumer {
public:
  explicit Reporter(const DiagnosticOptions &options);
  ~Reporter() override;

  /// Reports can have locations from now on.
  void attach(const clang::SourceManager &manager, const clang::LangOptions &dialect);

  void report(Location location, diag::ID id, llvm::ArrayRef<std::string> arguments = {}) override;
  bool hasErrors() const override { return errorCount > 0; }
  SourceLine lineOf(Location location) const override;

  /// Reports an error that the translation cannot get past, and ends the process.
  [[noreturn]] void giveUp(Location location, diag::ID id, llvm::ArrayRef<std::string> arguments);

  /// Clang's errors since the last call.
  std::vector<ClangError> takeClangErrors() { return std::exchange(clangErrors, {}); }
  void HandleDiagnostic(clang::DiagnosticsEngine::Level level,
                        const clang::Diagnostic &info) override;

private:
  using Level = clang::DiagnosticsEngine::Level;

  Level levelOf(const diag::Description &description);
  void print(Location location, Level level, llvm::StringRef message);

  const DiagnosticOptions &options;
  const clang::SourceManager *sources = nullptr;
  const clang::LangOptions *language = nullptr;
  std::unique_ptr<clang::TextDiagnostic> renderer;
  std::vector<ClangError> clangErrors;
  llvm::StringMap<Level> groupLevels;
  llvm::StringSet<> printed;
  unsigned errorCount = 0;
  bool mutesNotes = false;
};

} // namespace brookc::frontend
