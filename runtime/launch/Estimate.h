// How long a launch takes, without timing it.
#pragma once

#include "brook/abi/kernel_info.h"
#include "core/Backend.h"

namespace brook::rt {

/// Of an element whose loops take so many `rounds`, if that is known. It errs on the long side.
inline double estimateInstructions(const abi::KernelInfo &kernel, double rounds = 0) {
  constexpr double instructionsOfRound = 24, instructionsOfUnknownLoop = 1 << 14;
  return std::max(std::min<double>(kernel.cost, instructionsOfUnknownLoop),
                  rounds * instructionsOfRound);
}

/// Of the plain program, to within a few times. A queue may hold seconds of work before the first
/// launch in it has been timed, so a measurement would come too late. Each of the `count` elements
/// runs so many `instructions`, and streams so many `bytes`.
inline double estimateSeconds(const DeviceInfo &device, std::int64_t count, double instructions,
                              unsigned bytes) {
  constexpr double launchSeconds = 2e-6, instructionLatency = 2e-9, instructionsToLocate = 60;
  const double instructionsPerSecond = device.computeUnits * (device.isGpu ? 1e11 : 5e9);
  const double bytesPerSecond = device.computeUnits * (device.isGpu ? 2e10 : 5e9);

  instructions += instructionsToLocate;
  const auto elements = static_cast<double>(count);
  return std::max({launchSeconds, instructions * instructionLatency,
                   elements * instructions / instructionsPerSecond,
                   elements * bytes / bytesPerSecond});
}

} // namespace brook::rt
