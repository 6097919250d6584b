#include "support/Environment.h"

#include "support/Failure.h"

#include <cctype>
#include <charconv>
#include <cstdint>
#include <cstdlib>
#include <string_view>

namespace brook::rt {
namespace {

/// Each of `suffixes` stands for 1024 times the one before.
std::optional<std::size_t> readNumber(const char *name, std::string_view suffixes,
                                      const char *expected) {
  const std::string text = environmentText(name);
  if (text.empty())
    return std::nullopt;

  std::size_t value = 0;
  const char *end = text.data() + text.size();
  auto [rest, error] = std::from_chars(text.data(), end, value);
  std::size_t shift = 0;
  if (rest != end) {
    const auto suffix = static_cast<char>(std::toupper(static_cast<unsigned char>(*rest)));
    if (const std::size_t at = suffixes.find(suffix); at != std::string_view::npos) {
      shift = 10 * (at + 1);
      ++rest;
    }
  }
  if (error != std::errc() || rest != end || value > (SIZE_MAX >> shift))
    throw Failure(std::string(name) + " is '" + text + "', but must be " + expected);
  return value << shift;
}

} // namespace

std::string environmentText(const char *name) {
  const char *value = std::getenv(name);
  return value ? value : "";
}

std::optional<std::size_t> environmentCount(const char *name) {
  return readNumber(name, "", "a whole number");
}

std::optional<std::size_t> environmentBytes(const char *name) {
  return readNumber(name, "KMG", "a number of bytes, such as 65536, 512M or 2G");
}

} // namespace brook::rt
