#include "launch/Tiles.h"

#include "core/Tier.h"

#include <algorithm>
#include <limits>

namespace brook::rt {
namespace {

/// A gather costs this many times what an element does with it.
constexpr double gatherCost = 3;
/// With fewer threads, a compute unit waits for their loads, and more of them cost nothing.
constexpr std::int64_t threadsToHideLatency = 256;

/// In a unit of its own. A tile gathers once for each of its rows and columns. Tiles that cross an
/// edge run whole.
double estimateTime(const DeviceInfo &device, const GridExtents &extent, unsigned across,
                    unsigned down) {
  const auto [width, height, depth, planes] = extent;
  const std::int64_t threads = ceilDiv(width, across * narrowestGroup) * narrowestGroup *
                               ceilDiv(height, down) * depth * planes;
  const std::int64_t enough =
      tier() == Tier::Eager ? 0 : device.computeUnits * threadsToHideLatency;
  return (across * down + gatherCost * (across + down)) *
         static_cast<double>(std::max(threads, enough));
}

} // namespace

std::array<unsigned, 2> chooseTile(const DeviceInfo &device, const GridExtents &extent,
                                   std::array<unsigned, 2> largest) {
  const auto mostAcross = std::min<std::int64_t>(largest[0], extent[0] / narrowestGroup);
  const auto mostDown = std::min<std::int64_t>(largest[1], extent[1]);
  std::array<unsigned, 2> best{1, 1};
  double leastTime = std::numeric_limits<double>::infinity();
  for (unsigned across = 1; across <= mostAcross; across *= 2) {
    for (unsigned down = 1; down <= mostDown; down *= 2) {
      if (const double time = estimateTime(device, extent, across, down); time < leastTime) {
        leastTime = time;
        best = {across, down};
      }
    }
  }
  return best;
}

} // namespace brook::rt
