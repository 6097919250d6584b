// A hash for file names and checksums in the disposable cache.
#pragma once

#include <cstdio>
#include <string>
#include <string_view>

namespace brook::rt {

/// 16 hexadecimal digits, the same in every process that uses one C++ library.
inline std::string hashText(std::string_view text) {
  char digits[17];
  std::snprintf(digits, sizeof digits, "%016zx", std::hash<std::string_view>()(text));
  return digits;
}

} // namespace brook::rt
