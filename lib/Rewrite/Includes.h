// Keeps an #include working when its text moves to a file in another folder.
#pragma once

#include "Frontend/SourceText.h"

namespace brookc::rewrite {

/// The text for `include`, which stands in the file `includer`, once it is in the file `output`.
/// None if it needs no change. It has no final line feed.
std::optional<std::string> moveInclude(const frontend::SourceText &text, clang::FileID includer,
                                       const frontend::Directive &include, llvm::StringRef output);

} // namespace brookc::rewrite
