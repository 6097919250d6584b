#include "core/Tier.h"
#include "launch/MapGrid.h"

#include <algorithm>
#include <bit>

namespace brook::rt {

/// With more, too few groups would fit in a compute unit.
constexpr std::size_t mostPrivateBytes = 32 << 10;
/// Each group ends with atomics in device memory, so there are only enough to fill the device.
constexpr std::int64_t groupsPerUnit = 8;

/// Enough that their loads keep the memory busy.
static unsigned elementsInRound(const Footprint &footprint) {
  if (footprint.isLong() || footprint.kernel.siteCount != 0 || footprint.bytes > 64)
    return 1;
  return footprint.bytes <= 8 && !footprint.isHeavy() ? 8 : 4;
}

std::optional<MapPlan> planPrivatized(const Launcher &launcher) {
  const Footprint &footprint = launcher.footprint;
  const DeviceInfo &device = footprint.call.device->info();
  std::vector<unsigned> privatized;
  std::size_t bins = schedule::largestGroup;
  for (const abi::Parameter &parameter : footprint.parameters()) {
    if (!isAccumulated(parameter))
      continue;
    const auto [x, y, z, w] = footprint.call.views[parameter.slot].extent;
    bins = std::max(bins, std::bit_ceil(std::size_t(x) * y * z * w));
    privatized.push_back(&parameter - footprint.kernel.parameters);
  }
  const double atomics =
      static_cast<double>(footprint.count) * std::max(launcher.assumptions.rounds, 1.0);
  if (privatized.empty() ||
      4 * bins * privatized.size() > std::min(device.sharedMemory, mostPrivateBytes) ||
      (atomics < 16.0 * static_cast<double>(bins) && tier() != Tier::Eager))
    return std::nullopt;

  Schedule schedule = launcher.baseSchedule(Skeleton::Privatized);
  schedule.privatized = std::move(privatized);
  schedule.bins = bins;
  schedule.across = elementsInRound(footprint);
  schedule.groupX = groupSizeFor(footprint, footprint.count / schedule.across);
  const std::int64_t inRound = schedule.groupX * schedule.across;
  const std::int64_t groups =
      std::min(ceilDiv(footprint.count, inRound), groupsPerUnit * device.computeUnits);
  allowIndex(schedule, footprint.count + groups * inRound);
  footprint.launch().plan[plan::Count] = footprint.count;
  footprint.launch().plan[plan::Groups] = groups;
  return MapPlan{std::move(schedule), {{groups, 1, 1}}};
}

} // namespace brook::rt
