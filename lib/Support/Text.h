// Builds text without LLVM.
#pragma once

#include <fmt/core.h>

#include <span>
#include <string>
#include <string_view>

namespace brookc {

/// fmt::vformat, compiled once.
std::string formatArguments(std::string_view pattern, fmt::format_args arguments);

template <class... Values> std::string format(const char *pattern, Values &&...values) {
  return formatArguments(pattern, fmt::make_format_args(values...));
}

std::string join(std::span<const std::string> parts, std::string_view separator = ", ");

/// `text` as a C string literal.
std::string quote(std::string_view text);

/// Whether `letter` is one of ASCII's that a C identifier may have.
bool isNamePart(char letter);

} // namespace brookc
