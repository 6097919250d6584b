// A GPU that drives a display kills a launch that lasts a few seconds, and the process's context
// with it. There, a map that may be long runs as several launches.
#pragma once

#include "launch/Footprint.h"

#include <optional>

namespace brook::rt {

/// Whether a launch over `count` elements should not run whole. `rounds` are those of the kernel's
/// loops in one element, or 1 if they are not known.
bool mayTimeOut(const DeviceInfo &device, const abi::KernelInfo &kernel, std::int64_t count,
                double rounds = 1);

/// Parts the box that runs, so many positions along one of its axes.
struct Split {
  unsigned axis;
  std::int64_t at;
};

/// Where to halve a map that may time out.
std::optional<Split> splitForWatchdog(const Footprint &footprint, double rounds);

} // namespace brook::rt
