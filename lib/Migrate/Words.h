// Reads text that has not been preprocessed: a skipped branch, or a file that nothing includes.
#pragma once

#include "llvm/ADT/StringSet.h"

#include <vector>

namespace brookc::migrate {

/// The tokens of `text`, without its comments. Each points into it.
std::vector<llvm::StringRef> rawTokensOf(llvm::StringRef text);

/// Of `a::b` it adds both names, and "a::b".
void addIdentifiers(llvm::StringRef text, llvm::StringSet<> &identifiers);

} // namespace brookc::migrate
