// Places in the user's source, for code that knows nothing of Clang.
#pragma once

#include <cstdint>
#include <string>
#include <unordered_map>

namespace brookc {

/// Means something only to the front end, which turns it into a SourceLine. Zero is no location.
using Location = std::uint32_t;

/// A location as the user knows it: after #line, and at the use of any macro.
struct SourceLine {
  std::string file;
  unsigned line = 0;

  bool operator==(const SourceLine &) const = default;
};

using LineTable = std::unordered_map<Location, SourceLine>;

} // namespace brookc
