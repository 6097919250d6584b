// Makes the tokens that Sema parses: the preprocessor's, with the filter's edits applied, and with
// a placeholder object for each kernel.
#pragma once

#include "Frontend/Preprocessing.h"

namespace brookc::frontend {

/// The placeholders of one namespace's kernels are in an inner namespace with this prefix.
constexpr llvm::StringLiteral placeholderPrefix = "__brook_kernel_";

/// Fills the origins of `text` too.
std::vector<clang::Token> makeHostTokens(clang::Preprocessor &preprocessor,
                                         const Preprocessed &preprocessed, SourceText &text);

} // namespace brookc::frontend
