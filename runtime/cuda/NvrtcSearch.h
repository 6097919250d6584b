// Finds an installed NVRTC that suits a driver and a card, where possible without loading any.
#pragma once

#include <filesystem>

namespace brook::rt {

/// The oldest release of CUDA that the back end works with.
constexpr int oldestCuda = 12;

/// The library's real path. `driverMajor` is the newest CUDA that the driver runs, and `capability`
/// is the card's, as 61 for 6.1. A Failure says what to install, and completes "the card ...".
std::filesystem::path findNvrtc(int driverMajor, int capability);

} // namespace brook::rt
