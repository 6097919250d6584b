// Reads text that has not been preprocessed: a skipped branch, or a file that nothing includes.
#pragma once

#include "llvm/ADT/StringSet.h"

#include <vector>

namespace brookc::migrate {

/// The tokens of `text`, without its comments. Each points into it.
std::vector<llvm::StringRef> rawTokensOf(llvm::StringRef text);

bool isIdentifier(llvm::StringRef token);

void addIdentifiers(llvm::StringRef text, llvm::StringSet<> &identifiers);

} // namespace brookc::migrate
