// Sets Clang up for one parse: its command line, its files, and the text that precedes the input.
#pragma once

#include "Frontend/Frontend.h"
#include "Frontend/SourceFileSystem.h"

namespace clang {
class SourceManager;
}

namespace brookc::frontend {

/// How much is declared ahead of the input.
enum class Prelude {
  /// The C library and the vector types: enough for kernels and their structs, and quick.
  Types,
  /// <brook/abi/host_api.h>, which the output includes.
  Runtime,
};

/// Adds brookc's own headers to `files`, and returns the arguments for Clang's driver.
std::vector<std::string> prepareInvocation(const Options &options, Prelude prelude,
                                           llvm::StringRef input, SourceFileSystem &files);

/// The files that a parse has read for -include.
std::vector<std::string> forcedFilesIn(const clang::SourceManager &sources);

} // namespace brookc::frontend
