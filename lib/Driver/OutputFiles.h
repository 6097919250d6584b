// Writes a translation's files so that a reader never sees a part of one, and a failure loses none.
#pragma once

#include "Support/Diagnostics.h"

#include <vector>

namespace brookc::driver {

struct OutputFile {
  std::string path; ///< "-" is standard output.
  std::string text;
  bool keepsIfUnchanged = false; ///< With its time, so that nothing is built again for it.
};

/// Writes every file under a temporary name, then renames them in order. Refuses to replace any of
/// `sources`.
void writeFiles(llvm::ArrayRef<OutputFile> files, llvm::ArrayRef<std::string> sources,
                Diagnostics &diagnostics);

/// Whether there is a file at `path` that neither starts with `banner` nor came from Brook+.
bool isHandWritten(llvm::StringRef path, llvm::StringRef banner);

/// A rule for make. `targets` are taken as they are, and if there is none the target is `output`.
/// With `addsPhony`, each source but the first has an empty rule, so that it may be deleted.
/// Reports a path that make has no way to spell.
std::string makeRule(llvm::ArrayRef<std::string> targets, llvm::StringRef output,
                     llvm::ArrayRef<std::string> sources, bool addsPhony, Diagnostics &diagnostics);

} // namespace brookc::driver
