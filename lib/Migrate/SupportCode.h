// The support code that a migrated project needs. Its sources are in Support/, cut into sections by
// lines that start with `//@`. A section is kept if that line has no condition, or one that holds.
// A condition is words joined by `+`. Each must be mentioned by the project or by another section
// that is kept, or after `!` must not be. A word that starts with `@` is a target or a feature.
#pragma once

#include "Migrate/Library.h"

#include "llvm/ADT/StringSet.h"

namespace brookc::migrate {

constexpr const char *supportHeaderName = "brook_support.h";
constexpr const char *deviceSupportName = "brook_support.cl";

/// `words` are the identifiers that the project's files mention.
std::string supportHeader(const Library &library, llvm::StringSet<> words);

/// For a target whose kernels are apart from the host code.
std::string deviceSupport(const Library &library, llvm::StringSet<> words);

/// For an export, with a guard around each definition.
struct ExportedSupport {
  std::string types; ///< What `interfaceWords` need.
  std::string functions;
};
ExportedSupport exportedSupport(const Library &library, llvm::StringSet<> interfaceWords,
                                llvm::StringSet<> words);

/// Every identifier of the support header.
llvm::StringSet<> offeredNames(const Target &target);

} // namespace brookc::migrate
