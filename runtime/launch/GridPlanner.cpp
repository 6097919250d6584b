// Gives each thread of a grid its elements, and says how it moves them.
#include "launch/MapGrid.h"
#include "launch/Packets.h"
#include "launch/Tiles.h"

#include <algorithm>
#include <bit>

namespace brook::rt {
namespace {

/// Elements that one thread may be given.
constexpr unsigned mostPerThread = 32;
/// Bytes of all its streams that a thread can hold in registers.
constexpr unsigned mostBytesInRun = 512;
/// Tiles take many registers, and a compute unit holds only whole groups.
constexpr unsigned largestTiledGroup = 128;
/// Bytes of shared memory that a group can take, and still leave room for enough others.
constexpr std::size_t largestStage = 20 << 10;

class GridPlanner {
public:
  explicit GridPlanner(const Launcher &launcher)
      : launcher(launcher), footprint(launcher.footprint),
        schedule(launcher.baseSchedule(Skeleton::Grid)), words(footprint.launch().plan) {
    lieOver(MapGrid(footprint));
    std::ranges::copy(extent, words + plan::FastEnd);
  }

  MapPlan propose(bool mayTile) {
    launcher.useInterior(schedule);
    if (footprint.kernel.siteCount == 0 &&
        privateCopies(footprint) / schedule.groupX >= mostPerThread)
      shareOutWork(mayTile);
    shapeGroup();

    const std::int64_t groupWidth = schedule.groupX * schedule.across * schedule.run;
    const std::array groups{ceilDiv(extent[0] + mostSkew, groupWidth),
                            ceilDiv(extent[1], schedule.groupY * schedule.down),
                            extent[2] * extent[3]};
    return {std::move(schedule), {groups}};
  }

private:
  void lieOver(const MapGrid &grid) {
    extent = grid.extent;
    grid.describe(schedule, footprint);
  }

  /// Gives each thread enough elements to keep the memory busy, and to share gathers between.
  void shareOutWork(bool mayTile) {
    if ((mayTile && useTiles()) || footprint.isLong())
      return;
    // Gathers coalesce best when neighbouring threads have neighbouring positions.
    if (std::ranges::none_of(footprint.parameters(), isIndexed) && footprint.widest != 0 &&
        !(footprint.isHeavy() && footprint.widest < 4))
      usePackets();
    if (footprint.isHeavy())
      return;
    const unsigned runBytes = schedule.run * std::max(footprint.widest, 4U);
    while (schedule.across * runBytes < packetBytes && fitsRow(schedule.across * schedule.run * 2))
      schedule.across *= 2;
    stageWideOutputs();
  }

  /// Whether neighbouring threads cannot store elements of this size side by side in one word.
  static bool isWide(unsigned size) { return size % 4 == 0 && size > 8 && size != 16; }

  void stageWideOutputs() {
    if (schedule.run > 1 || schedule.hasInterior() ||
        extent[0] < 4 * schedule.groupX * schedule.across)
      return;
    for (const abi::Parameter &parameter : footprint.parameters()) {
      const unsigned size = parameter.type->size;
      if (parameter.role == abi::Role::Output && canMoveInPackets(footprint, parameter) &&
          isWide(size) &&
          4 * schedule::stagePitch(size) * schedule.groupX * schedule.across <=
              std::min(footprint.call.device->info().sharedMemory, largestStage))
        schedule.access[parameter.slot] = Access::Staged;
    }
  }

  bool fitsRow(unsigned perThread) const { return extent[0] >= perThread * narrowestGroup; }

  /// The analysis found the tile with every loop counted.
  bool useTiles() {
    const MapGrid box(footprint);
    const std::optional<MapGrid> grid =
        launcher.traits->rowLength ? box.cutIntoRows(launcher) : box;
    if (!grid || !launcher.countsEveryLoop())
      return false;
    const auto [across, down] =
        chooseTile(footprint.call.device->info(), grid->extent, launcher.traits->tile);
    if (across * down == 1)
      return false;
    schedule.across = across;
    schedule.down = down;
    lieOver(*grid);
    if (grid->hasRows)
      std::ranges::replace(schedule.facts, schedule::Validity::Interior,
                           schedule::Validity::Nowhere);
    return schedule.isTiled = true;
  }

  /// Runs are placed so that the packets of the widest output are aligned in every row. The other
  /// streams move in packets if they keep step with it.
  void usePackets() {
    const unsigned run = isWide(footprint.widest) ? 1 : packetLength(footprint.widest);
    if (footprint.widest > longestPacket || run * footprint.bytes > mostBytesInRun || !fitsRow(run))
      return;
    const abi::Parameter *anchor = nullptr;
    for (const abi::Parameter &parameter : footprint.parameters())
      if (parameter.role == abi::Role::Output &&
          (!anchor || parameter.type->size > anchor->type->size))
        anchor = &parameter;
    if (!anchor)
      return;
    schedule.run = run;
    schedule.anchor = anchor->slot;

    unsigned skew = 0;
    while (skew + 1 < run && !startsAligned(*anchor, skew))
      ++skew;
    words[plan::Skew] = mostSkew = skew;
    for (unsigned axis = 1; axis < 4; ++axis)
      if (extent[axis] > 1 && footprint.view(anchor->slot).stride[axis - 1] % run != 0)
        mostSkew = run - 1;

    for (const abi::Parameter &parameter : footprint.parameters()) {
      if (!canMoveInPackets(footprint, parameter))
        continue;
      const unsigned size = parameter.type->size;
      if (startsAligned(parameter, skew) && keepsStep(parameter)) {
        schedule.access[parameter.slot] = Access::Aligned;
      } else if (parameter.role == abi::Role::Input && size % 4 != 0 && run * size % 4 == 0) {
        schedule.access[parameter.slot] = Access::Shifted;
        // Those loads overhang the run.
        words[plan::FastBegin] = std::max<brk_long>(words[plan::FastBegin], 4);
        words[plan::FastEnd] = std::min<brk_long>(words[plan::FastEnd], extent[0] - 4);
      }
    }
  }

  bool startsAligned(const abi::Parameter &parameter, unsigned skew) const {
    const unsigned size = parameter.type->size;
    const std::uint64_t start = startAddress(footprint, parameter.slot) - skew * size;
    return start % packetAlignment(schedule.run, size) == 0;
  }

  bool keepsStep(const abi::Parameter &parameter) const {
    const unsigned size = parameter.type->size;
    for (unsigned axis = 1; axis < 4; ++axis) {
      const std::int64_t drift = footprint.view(parameter.slot).stride[axis - 1] -
                                 footprint.view(schedule.anchor).stride[axis - 1];
      if (extent[axis] > 1 && drift * size % packetAlignment(schedule.run, size) != 0)
        return false;
    }
    return true;
  }

  /// A group is one row of threads if that wastes few of them and neighbouring rows share nothing.
  void shapeGroup() {
    if (std::ranges::count(schedule.access, Access::Staged) != 0)
      return;
    const unsigned threads = schedule.groupX =
        std::min(groupSizeFor(footprint, footprint.count / schedule.elements()),
                 schedule.isTiled ? largestTiledGroup : schedule::largestGroup);
    const std::int64_t threadsInRow = ceilDiv(extent[0], schedule.across * schedule.run);
    const bool streams = schedule.run > 1 || !footprint.has(abi::UsesPosition);
    const bool isOneRow = extent[1] * narrowestGroup < threads * schedule.down ||
                          (streams && threadsInRow >= 4 * threads);
    if (threads <= narrowestGroup || (isOneRow && !schedule.isTiled))
      return;
    schedule.groupX = narrowestGroup;
    schedule.groupY = threads / narrowestGroup;
  }

  const Launcher &launcher;
  const Footprint &footprint;
  Schedule schedule;
  brk_long *words;
  GridExtents extent{};
  unsigned mostSkew = 0;
};

} // namespace

MapPlan planGrid(const Launcher &launcher, bool mayTile) {
  return GridPlanner(launcher).propose(mayTile);
}

} // namespace brook::rt
