// Builds the runtime's messages. Numbers are written the same way in every locale.
#pragma once

#include <charconv>
#include <string>
#include <string_view>
#include <type_traits>

namespace brook::rt {

template <class Part> void appendText(std::string &text, const Part &part) {
  if constexpr (std::is_arithmetic_v<Part>) {
    char digits[64];
    text.append(digits, std::to_chars(digits, digits + sizeof digits, part).ptr);
  } else {
    text += std::string_view(part);
  }
}

template <class... Parts> std::string concat(const Parts &...parts) {
  std::string text;
  (appendText(text, parts), ...);
  return text;
}

} // namespace brook::rt
