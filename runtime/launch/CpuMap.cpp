// Runs maps, groups and vouts through a kernel's CPU loops.
#include "launch/CpuTasks.h"
#include "launch/CpuWalker.h"
#include "launch/Fibers.h"
#include "launch/Planners.h"

#include <algorithm>
#include <cstring>
#include <utility>

namespace brook::rt {

static void runGroups(const Footprint &footprint, std::int64_t begin, std::int64_t end) {
  const abi::KernelInfo &kernel = footprint.kernel;
  CpuWalker walker(footprint);
  FiberGroup group(kernel.groupSize, frameBytes(footprint));
  group.shared = reinterpret_cast<char *>(walker.scratch(kernel.sharedSize + 1));
  walker.run.group = &group;
  for (std::int64_t number = begin; number < end; ++number) {
    std::memset(group.shared, 0, kernel.sharedSize);
    const std::int64_t first = number * kernel.groupSize;
    group.run(std::min<std::int64_t>(kernel.groupSize, footprint.count - first),
              [&](unsigned instance) { walker.walkInstance(first + instance); });
  }
}

void mapOnCpu(const Footprint &footprint) {
  if (const unsigned size = footprint.kernel.groupSize; size != 0)
    return forEachRange(
        footprint, ceilDiv(footprint.count, size), size,
        [&](std::int64_t begin, std::int64_t end) { runGroups(footprint, begin, end); });
  forEachRange(footprint, footprint.count, 1, [&](std::int64_t begin, std::int64_t end) {
    CpuWalker(footprint).walk(begin, end - begin);
  });
}

void voutOnCpu(const Footprint &footprint, std::span<const unsigned> slots,
               const PlaceVouts &place) {
  const std::int64_t length = ceilDiv(footprint.count, 1024);
  const std::int64_t chunks = ceilDiv(footprint.count, length);
  const unsigned slotCount = footprint.kernel.slotCount;
  std::vector<long long> cursors(chunks * slotCount);

  const auto runChunks = [&](const Footprint &over, bool onlyCounts) {
    forEachRange(over, chunks, length, [&](std::int64_t begin, std::int64_t end) {
      CpuWalker walker(over);
      walker.run.onlyCounts = onlyCounts;
      if (onlyCounts)
        walker.run.log = nullptr;
      for (std::int64_t chunk = begin; chunk < end; ++chunk) {
        walker.run.cursors = &cursors[chunk * slotCount];
        walker.walk(chunk * length, std::min(length, over.count - chunk * length));
      }
    });
  };

  runChunks(footprint, /*onlyCounts=*/true);
  std::vector<std::int64_t> totals(slots.size());
  for (std::int64_t chunk = 0; chunk < chunks; ++chunk)
    for (std::size_t i = 0; i < slots.size(); ++i)
      totals[i] += std::exchange(cursors[chunk * slotCount + slots[i]], totals[i]);
  const BoundCall placed = place(totals);
  runChunks(Footprint(placed), /*onlyCounts=*/false);
}

} // namespace brook::rt
