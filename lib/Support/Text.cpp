#include "Support/Text.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace brookc {

std::string formatArguments(std::string_view pattern, fmt::format_args arguments) {
  return fmt::vformat(pattern, arguments);
}

std::string join(std::span<const std::string> parts, std::string_view separator) {
  return fmt::to_string(fmt::join(parts, separator));
}

std::string quote(std::string_view text) {
  std::string literal = "\"";
  for (const unsigned char byte : text) {
    if (byte == '\n')
      literal += "\\n";
    else if (byte == '"' || byte == '\\' || (byte == '?' && literal.back() == '?'))
      literal += {'\\', char(byte)};
    else if (byte >= ' ' && byte <= '~')
      literal += char(byte);
    else
      literal += format("\\{:03o}", byte);
  }
  return literal + "\"";
}

bool isNamePart(char letter) {
  return (letter >= 'a' && letter <= 'z') || (letter >= 'A' && letter <= 'Z') ||
         (letter >= '0' && letter <= '9') || letter == '_';
}

} // namespace brookc
