// Text that brookc adds is read with the program's macros in force, and those may have the names
// that it needs, such as `stream` or `shape`.
#pragma once

#include "Frontend/SourceText.h"

namespace brookc::rewrite {

/// Suspends, around each line of `code`, the program's macros that are part of a qualified name in
/// that line.
std::string shieldFromMacros(const frontend::SourceText &text, llvm::StringRef code);

} // namespace brookc::rewrite
