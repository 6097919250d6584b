// Reads the BRT_ variables, so that all of them treat an empty or malformed value alike.
#pragma once

#include <cstddef>
#include <optional>
#include <string>

namespace brook::rt {

/// Empty if the variable is not set.
std::string environmentText(const char *name);

/// A whole number. Anything else but an empty value is a Failure that names the variable.
std::optional<std::size_t> environmentCount(const char *name);

/// The same, with an optional suffix K, M or G for a power of 1024.
std::optional<std::size_t> environmentBytes(const char *name);

} // namespace brook::rt
