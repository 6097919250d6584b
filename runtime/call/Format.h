// printf for values that were recorded on a device. The result is the same in every locale.
#pragma once

#include <cstdint>
#include <span>
#include <string>

namespace brook::rt {

/// `kinds` has a letter for each value, as in abi::LogSite. A conversion for which there is no
/// value is copied as it stands.
void appendFormatted(std::string &text, const char *format, const char *kinds,
                     std::span<const std::uint64_t> values);

/// One number through a format that takes a long double.
std::string formatNumber(const char *format, long double value);

} // namespace brook::rt
