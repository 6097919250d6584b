// Plans a map for the grid driver or, where that does not suit, the linear one.
#include "launch/Packets.h"
#include "launch/Planners.h"

#include <algorithm>
#include <bit>

namespace brook::rt {
namespace {

/// Threads that a row must occupy for their accesses to coalesce.
constexpr unsigned narrowestGroup = 32;
/// CUDA's limit on the groups along y and z.
constexpr std::int64_t mostGroups = 65535;
/// Elements that one thread may be given.
constexpr unsigned mostPerThread = 32;

void mapLinearly(const Footprint &footprint) {
  Variant variant(Driver::Linear, footprint);
  if (footprint.kernel.groupSize != 0)
    variant.groupX = footprint.kernel.groupSize;
  footprint.launch().plan[BRK_LINEAR_COUNT] = footprint.count;
  dispatch(footprint.call, variant, {ceilDiv(footprint.count, variant.groupX), 1, 1});
}

class GridPlanner {
public:
  explicit GridPlanner(const Footprint &footprint)
      : footprint(footprint), variant(Driver::Grid, footprint), plan(footprint.launch().plan) {
    if (footprint.isFlat())
      extent = {footprint.count, 1, 1, 1};
    else
      std::ranges::copy(footprint.extent, extent.begin());
    variant.rank = extent[2] * extent[3] > 1 ? 4 : extent[1] > 1 ? 2 : 1;
    plan[BRK_GRID_WIDTH] = extent[0];
    std::ranges::copy(extent, plan + BRK_GRID_FAST_END);
  }

  bool suits() const {
    return variant.rank == 1 || (footprint.count >= smallLaunch && extent[0] >= narrowestGroup);
  }

  void launch() {
    if (footprint.count >= smallLaunch && footprint.kernel.siteCount == 0 &&
        privateCopies(footprint) / variant.groupX >= mostPerThread)
      shareOutWork();
    shapeGroup();

    const std::int64_t groupWidth = variant.groupX * variant.across * variant.run;
    const std::array groups{ceilDiv(extent[0] + mostSkew, groupWidth),
                            ceilDiv(extent[1], variant.groupY * variant.down),
                            extent[2] * extent[3]};
    if (groups[1] > mostGroups)
      launchHalves(1);
    else if (groups[2] > mostGroups)
      launchHalves(extent[3] > 1 ? 3 : 2);
    else
      dispatch(footprint.call, variant, groups);
  }

private:
  /// Gives each thread enough elements to keep the memory busy, and to share gathers between.
  void shareOutWork() {
    if (useInterior() && useTiles())
      return;
    if (footprint.has(abi::HasLongElement))
      return;
    const bool isIndexed = std::ranges::any_of(footprint.parameters(), [](const auto &parameter) {
      return parameter.role == abi::Role::Gather || parameter.role == abi::Role::Scatter;
    });
    // Gathers coalesce best when neighbouring threads have neighbouring positions.
    if (!isIndexed && footprint.widest != 0 &&
        !(footprint.has(abi::HasHeavyElement) && footprint.widest < 4))
      usePackets();
    if (footprint.has(abi::HasHeavyElement))
      return;
    const unsigned runBytes = variant.run * std::max(footprint.widest, 4U);
    while (variant.across * runBytes < 16 && fitsRow(variant.across * variant.run * 2))
      variant.across *= 2;
    stageWideOutputs();
  }

  /// Whether neighbouring threads cannot store elements of this size side by side in one word.
  static bool isWide(unsigned size) { return size % 4 == 0 && size > 8 && size != 16; }

  void stageWideOutputs() {
    if (variant.run > 1 || variant.isInside || extent[0] < 4 * variant.groupX * variant.across)
      return;
    for (const abi::Parameter &parameter : footprint.parameters()) {
      if (parameter.role != abi::Role::Output || !isWide(parameter.type->size))
        continue;
      const unsigned pitch = parameter.type->size / 4 | 1; // An odd one spreads over the banks.
      if (4 * pitch * variant.groupX * variant.across >
          std::min<std::size_t>(footprint.call.device->info().sharedMemory, 20 << 10))
        continue;
      variant.access[parameter.slot] = BRK_STAGED;
      variant.stagePitch = std::max<unsigned>(variant.stagePitch, pitch);
    }
  }

  bool fitsRow(unsigned perThread) const { return extent[0] >= perThread * narrowestGroup; }

  bool useInterior() {
    if (!footprint.has(abi::HasInterior) || footprint.isFlat())
      return false;
    const Footprint::Interior interior = footprint.interior();
    if (interior.count() < footprint.count / 2)
      return false;
    std::ranges::copy(interior.begin, plan + BRK_GRID_FAST_BEGIN);
    std::ranges::copy(interior.end, plan + BRK_GRID_FAST_END);
    return variant.isInside = true;
  }

  bool useTiles() {
    const auto [across, down] = footprint.kernel.tile;
    const std::int64_t enoughThreads = footprint.call.device->info().computeUnits * 64;
    if (across == 0 || !fitsRow(across) || extent[1] < 4 * down ||
        footprint.count / (across * down) < enoughThreads)
      return false;
    variant.across = across;
    variant.down = down;
    return variant.isTiled = true;
  }

  /// Runs are placed so that the packets of the widest output are aligned in every row. The other
  /// streams move in packets if they keep step with it.
  void usePackets() {
    const unsigned run = isWide(footprint.widest) ? 1 : packetLength(footprint.widest);
    if (footprint.widest > 128 || run * footprint.bytes > 512 || !fitsRow(run))
      return;
    const abi::Parameter *anchor = nullptr;
    for (const abi::Parameter &parameter : footprint.parameters())
      if (parameter.role == abi::Role::Output &&
          (!anchor || parameter.type->size > anchor->type->size))
        anchor = &parameter;
    if (!anchor)
      return;
    variant.run = run;
    variant.anchor = anchor->slot;

    unsigned skew = 0;
    while (skew + 1 < run && !startsAligned(*anchor, skew))
      ++skew;
    plan[BRK_GRID_SKEW] = mostSkew = skew;
    for (unsigned axis = 1; axis < 4; ++axis)
      if (extent[axis] > 1 && footprint.view(anchor->slot).stride[axis - 1] % run != 0)
        mostSkew = run - 1;

    for (const abi::Parameter &parameter : footprint.parameters()) {
      if (!isStreamed(parameter) || footprint.isResized(parameter))
        continue;
      const unsigned size = parameter.type->size;
      if (startsAligned(parameter, skew) && keepsStep(parameter)) {
        variant.access[parameter.slot] = BRK_ALIGNED;
        variant.hasPackets = true;
      } else if (parameter.role == abi::Role::Input && size % 4 != 0 && run * size % 4 == 0) {
        variant.access[parameter.slot] = BRK_SHIFTED;
        plan[BRK_GRID_FAST_BEGIN] = 4; // Those loads overhang the run.
        plan[BRK_GRID_FAST_END] = extent[0] - 4;
      }
    }
  }

  bool startsAligned(const abi::Parameter &parameter, unsigned skew) const {
    const unsigned size = parameter.type->size;
    const std::uint64_t start = startAddress(footprint, parameter.slot) - skew * size;
    return start % packetAlignment(variant.run, size) == 0;
  }

  bool keepsStep(const abi::Parameter &parameter) const {
    const unsigned size = parameter.type->size;
    for (unsigned axis = 1; axis < 4; ++axis) {
      const std::int64_t drift = footprint.view(parameter.slot).stride[axis - 1] -
                                 footprint.view(variant.anchor).stride[axis - 1];
      if (extent[axis] > 1 && drift * size % packetAlignment(variant.run, size) != 0)
        return false;
    }
    return true;
  }

  /// A group is one row of threads if that wastes few of them and neighbouring rows share nothing.
  void shapeGroup() {
    const unsigned threads = variant.groupX;
    const std::int64_t threadsInRow = ceilDiv(extent[0], variant.across * variant.run);
    const bool streams = variant.run > 1 || !footprint.has(abi::UsesPosition);
    if (variant.stagePitch != 0 || threads <= narrowestGroup ||
        extent[1] * narrowestGroup < threads * variant.down ||
        (streams && threadsInRow >= 4 * threads))
      return;
    variant.groupX = narrowestGroup;
    variant.groupY = threads / narrowestGroup;
  }

  void launchHalves(unsigned axis) const {
    BoundCall first = footprint.call, second = footprint.call;
    first.end[axis] = second.begin[axis] = first.begin[axis] + footprint.extent[axis] / 2;
    mapOnDevice(Footprint(first));
    mapOnDevice(Footprint(second));
  }

  const Footprint &footprint;
  Variant variant;
  brk_long *plan;
  std::array<std::int64_t, 4> extent{};
  unsigned mostSkew = 0;
};

} // namespace

void mapOnDevice(const Footprint &footprint) {
  if (footprint.kernel.groupSize == 0)
    if (GridPlanner grid(footprint); grid.suits())
      return grid.launch();
  mapLinearly(footprint);
}

} // namespace brook::rt
