// Applies edits, which are made to tokens, to the text that the tokens came from.
//
// An edit inside a macro's expansion replaces that use of the macro with its tokens. An included
// file that has an edit is copied into the output, and so are the files that include it.
#pragma once

#include "Frontend/SourceText.h"
#include "Rewrite/Rewrite.h"

namespace brookc::rewrite {

/// `edits` are the filter's and any others. Each kernel is cut out, and the edit of its first token
/// says what takes its place.
std::string editHostText(const frontend::SourceText &text, frontend::TokenEdits edits,
                         llvm::ArrayRef<frontend::Insertion> insertions, const Options &options);

/// A C string literal.
std::string quoted(llvm::StringRef text);

} // namespace brookc::rewrite
