// Timing a launch would mean waiting for it, so its length is estimated.
#include "launch/Watchdog.h"

#include <algorithm>
#include <numeric>

namespace brook::rt {
namespace {

/// Watchdogs allow 2 s or more. The rest is margin for the estimate.
constexpr double longestSeconds = 0.1;
/// Cards that drive displays run doubles at a thirty-second of their rate, or less.
constexpr double slownessOfDoubles = 16;
/// Cuts at a multiple of this keep packets aligned and tiles whole.
constexpr std::int64_t roundCut = 128;

struct ComputeUnit {
  double instructionsPerSecond;
  std::int64_t threads; ///< With fewer, a launch takes no less time.
};
constexpr ComputeUnit ofDiscreteGpu{1e11, 2048}, ofIntegratedGpu{1e10, 256};

} // namespace

bool mayTimeOut(const DeviceInfo &device, const abi::KernelInfo &kernel, std::int64_t count,
                std::optional<double> instructions) {
  if (!device.hasWatchdog)
    return false;
  const ComputeUnit &unit = device.isDiscrete ? ofDiscreteGpu : ofIntegratedGpu;
  const std::int64_t inUnit = count / device.computeUnits;
  const double cost = instructions.value_or(kernel.cost) *
                      ((kernel.flags & abi::UsesDouble) ? slownessOfDoubles : 1);
  return inUnit >= 2 * unit.threads &&
         static_cast<double>(inUnit) * cost / unit.instructionsPerSecond > longestSeconds;
}

std::optional<Split> splitForWatchdog(const Footprint &footprint,
                                      std::optional<double> instructions) {
  if (!mayTimeOut(footprint.call.device->info(), footprint.kernel, footprint.count, instructions))
    return std::nullopt;
  unsigned axis = 3;
  while (footprint.extent[axis] == 1)
    --axis;
  const std::int64_t extent = footprint.extent[axis];

  // Groups are runs of the box in row-major order, and none may be cut.
  const std::int64_t groupSize = std::max(footprint.kernel.groupSize, 1U);
  std::int64_t step = groupSize / std::gcd(groupSize, footprint.count / extent);
  if (2 * std::lcm(step, roundCut) <= extent)
    step = std::lcm(step, roundCut);
  const std::int64_t cut = ceilDiv(extent / 2, step) * step;
  return cut < extent ? std::optional(Split{axis, cut}) : std::nullopt;
}

} // namespace brook::rt
