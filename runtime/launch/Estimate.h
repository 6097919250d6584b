// How long a launch takes, without timing it.
#pragma once

#include "brook/abi/kernel_info.h"
#include "core/Backend.h"

namespace brook::rt {

/// Of the plain program, to within a few times. A queue may hold seconds of work before the first
/// launch in it has been timed, so a measurement would come too late. Each of the `count` elements
/// streams so many `bytes`, and its loops take so many `rounds`, if that is known.
inline double estimateSeconds(const DeviceInfo &device, const abi::KernelInfo &kernel,
                              std::int64_t count, unsigned bytes, double rounds = 0) {
  constexpr double launchSeconds = 2e-6, instructionLatency = 2e-9;
  constexpr double instructionsToLocate = 60, instructionsOfRound = 24;
  constexpr double instructionsOfUnknownLoop = 1 << 14;
  const double instructionsPerSecond = device.computeUnits * (device.isGpu ? 1e11 : 5e9);
  const double bytesPerSecond = device.computeUnits * (device.isGpu ? 2e10 : 5e9);

  const double instructions =
      instructionsToLocate + std::max(std::min<double>(kernel.cost, instructionsOfUnknownLoop),
                                      rounds * instructionsOfRound);
  const auto elements = static_cast<double>(count);
  return std::max({launchSeconds, instructions * instructionLatency,
                   elements * instructions / instructionsPerSecond,
                   elements * bytes / bytesPerSecond});
}

} // namespace brook::rt
