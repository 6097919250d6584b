// Runs maps, groups and vouts through a kernel's CPU loops.
#include "launch/CpuChain.h"
#include "launch/CpuPrivateCopy.h"
#include "launch/CpuTasks.h"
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
  walker.join(group);
  std::vector<std::int64_t> starts;
  for (std::int64_t number = begin; number < end; ++number) {
    std::memset(group.shared, 0, kernel.sharedSize);
    const std::int64_t last = std::min((number + 1) * kernel.groupSize, footprint.count);
    for (starts = {number * kernel.groupSize}; starts.back() < last;)
      starts.push_back(starts.back() + walker.countInLanes(starts.back(), last - starts.back()));
    group.run(starts.size() - 1, [&](unsigned run) {
      walker.walkInGroup(starts[run], static_cast<int>(starts[run + 1] - starts[run]));
    });
  }
}

/// Tiles are numbered down each strip in turn, so that a thread keeps to one.
static void runTiles(const Footprint &footprint) {
  const std::int64_t width = footprint.extent[0], height = footprint.extent[1];
  const int rows = footprint.kernel.cpu->tileRows;
  const std::int64_t columns = std::min<std::int64_t>(footprint.kernel.cpu->stripWidth, width);
  const std::int64_t across = ceilDiv(width, columns), down = ceilDiv(height, rows);
  const std::int64_t tiles = footprint.count / (width * height) * across * down;
  forEachRange(footprint, tiles, columns * rows, [&](std::int64_t begin, std::int64_t end) {
    CpuWalker walker(footprint);
    for (std::int64_t tile = begin; tile < end; ++tile) {
      const std::int64_t y = tile % down * rows, x = tile / down % across * columns;
      walker.walkTile((tile / down / across * height + y) * width + x, std::min(columns, width - x),
                      static_cast<int>(std::min<std::int64_t>(rows, height - y)));
    }
  });
}

static void runAccumulating(const Footprint &footprint, std::int64_t begin, std::int64_t end) {
  CpuWalker walker(footprint);
  std::vector<CpuPrivateCopy> copies;
  for (const abi::Parameter &parameter : footprint.parameters())
    if (CpuPrivateCopy::pays(footprint, parameter, end - begin))
      walker.replaceScatter(parameter.slot, copies.emplace_back(footprint, parameter).data());
  walker.walk(begin, end - begin);
  for (const CpuPrivateCopy &copy : copies)
    copy.merge();
}

void mapOnCpu(const Footprint &footprint) {
  if (const unsigned size = footprint.kernel.groupSize; size != 0)
    return forEachRange(
        footprint, ceilDiv(footprint.count, size), size,
        [&](std::int64_t begin, std::int64_t end) { runGroups(footprint, begin, end); });
  if (std::ranges::any_of(footprint.parameters(), isAccumulated))
    return forEachRange(footprint, footprint.count, 1, [&](std::int64_t begin, std::int64_t end) {
      runAccumulating(footprint, begin, end);
    });
  const CpuLoops loops(footprint);
  if (loops.tile.run && !footprint.isFlat() &&
      footprint.extent[1] >= footprint.kernel.cpu->tileRows)
    return runTiles(footprint);
  const int unit = std::max(loops.run.lanes, loops.interior.lanes);
  forEachRange(footprint, ceilDiv(footprint.count, unit), unit,
               [&](std::int64_t begin, std::int64_t end) {
                 CpuPipeline(footprint).walk(begin * unit,
                                             std::min(end * unit, footprint.count) - begin * unit);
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
