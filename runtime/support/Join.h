// Lists in messages.
#pragma once

#include <span>
#include <string>
#include <string_view>

namespace brook::rt {

inline std::string join(std::span<const std::string> parts, std::string_view separator) {
  std::string text;
  for (const std::string &part : parts)
    text.append(&part == parts.data() ? "" : separator).append(part);
  return text;
}

} // namespace brook::rt
