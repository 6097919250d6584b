// Breaks the lines of exported kernels, as clang-format would.
#pragma once

#include <string>

namespace brookc::driver {

std::string layOutForReading(const std::string &code);

} // namespace brookc::driver
