// A GPU that drives a display kills a launch that lasts a few seconds, and the process's context
// with it. There, a map that may be long runs as several launches.
#pragma once

#include "launch/Footprint.h"

#include <optional>

namespace brook::rt {

/// Whether a launch over `count` elements should not run whole. `instructions` are those of one
/// element, where the launch knows more of them than the kernel does.
bool mayTimeOut(const DeviceInfo &device, const abi::KernelInfo &kernel, std::int64_t count,
                std::optional<double> instructions = std::nullopt);

/// Parts the box that runs, so many positions along one of its axes.
struct Split {
  unsigned axis;
  std::int64_t at;
};

/// Where to halve a map that may time out.
std::optional<Split> splitForWatchdog(const Footprint &footprint,
                                      std::optional<double> instructions);

} // namespace brook::rt
