// Reads text that has not been preprocessed: a skipped branch, or a file that nothing includes.
#pragma once

#include "llvm/ADT/StringSet.h"

#include <set>
#include <vector>

namespace brookc::migrate {

/// The tokens of `text`, without its comments. Each points into it.
std::vector<llvm::StringRef> rawTokensOf(llvm::StringRef text);

/// The directives that undefine macros for a while, and those that bring them back.
std::pair<std::string, std::string> hideMacros(const std::set<llvm::StringRef> &names);

std::string replaceAll(std::string text, llvm::StringRef from, llvm::StringRef to);

/// Of `a::b` it adds both names, and "a::b". Of a call `f(x)` it adds "f(" too.
void addIdentifiers(llvm::StringRef text, llvm::StringSet<> &identifiers);

} // namespace brookc::migrate
