// Turns files as people saved them into the plain text that both brookc and a C++ compiler read.
#pragma once

#include "llvm/Support/Error.h"

#include <string>

namespace brookc::frontend {

constexpr std::size_t maxSourceBytes = std::size_t{64} << 20;

struct DecodedSource {
  /// UTF-8 or the original 8-bit encoding, with line feeds. Lines keep their numbers.
  std::string text;
  /// A C++ compiler would misread the file, so its text has to be copied into the output.
  bool needsInlining = false;
};

/// Takes UTF-16, a byte-order mark, any line ending, and the output of a preprocessor.
llvm::Expected<DecodedSource> decodeSource(llvm::StringRef bytes);

} // namespace brookc::frontend
