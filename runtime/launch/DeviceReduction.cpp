// Plans one pass of a reduction for the driver in reduce.inl.
#include "launch/Packets.h"
#include "launch/Planners.h"
#include "launch/Reduction.h"

#include <algorithm>
#include <bit>

namespace brook::rt {
namespace {

/// Which operands each thread folds, in the terms of reduce.inl. It follows from the shapes, the
/// operand and the device alone, so results do not depend on alignment or fusion.
struct Grouping {
  std::int64_t span = 1, columns = 1;
  std::int64_t chunks = 1, chunkStride = 0;
  std::int64_t lanes = 1, laneStride = 0;
  std::int64_t steps = 1, stepStride = 0;
  std::int64_t run = 1;
};

class PassPlanner {
public:
  PassPlanner(const Footprint &footprint, Reduction &reduction)
      : footprint(footprint), reduction(reduction), shape(reduction.shape()),
        size(reduction.operandSize()), isCommutative(footprint.has(abi::Commutative)) {
    const DeviceInfo &info = footprint.call.device->info();
    // Each lane of a team has an operand in shared memory.
    const std::size_t fitting = std::min<std::size_t>(info.sharedMemory, 32768) / size;
    mostLanes = std::bit_floor(std::clamp<std::size_t>(fitting, 1, usualGroupSize(footprint)));
    fullDevice = std::int64_t{info.computeUnits} * 2048;
  }

  void launch() {
    const bool isShortRun = shape.run == 1 || (shape.run <= 16 && shape.run * size <= 64);
    const Grouping grouping = isShortRun ? downRows() : alongRun();
    const Memory target = isShortRun ? reduction.leave(1, grouping.chunks)
                                     : reduction.leave(grouping.chunks, shape.rows);

    brk_long *plan = footprint.launch().plan;
    plan[BRK_REDUCE_TOTAL] = shape.total();
    plan[BRK_REDUCE_SPAN] = grouping.span;
    plan[BRK_REDUCE_COLUMNS] = grouping.columns;
    plan[BRK_REDUCE_CHUNKS] = grouping.chunks;
    plan[BRK_REDUCE_CHUNK_STRIDE] = grouping.chunkStride;
    plan[BRK_REDUCE_LANE_BITS] = std::countr_zero<std::uint64_t>(grouping.lanes);
    plan[BRK_REDUCE_LANE_STRIDE] = grouping.laneStride;
    plan[BRK_REDUCE_STEPS] = grouping.steps;
    plan[BRK_REDUCE_STEP_STRIDE] = grouping.stepStride;
    plan[BRK_REDUCE_RUN] = grouping.run;

    Variant variant = variantFor(grouping);
    const std::int64_t threadsInStretch = grouping.chunks * grouping.columns * grouping.lanes;
    const std::int64_t threadsInGroup = variant.groupX * variant.turns;
    const std::int64_t groups =
        ceilDiv(shape.total() / grouping.span * threadsInStretch, threadsInGroup);
    // Spare threads of the last group, and a thread's last batch, look past the end.
    variant.allowIndex(ceilDiv(groups * threadsInGroup, threadsInStretch) * grouping.span +
                       (variant.batch + 1) * grouping.stepStride);
    dispatch(footprint.call, variant, {groups, 1, 1}, reduction.source(), target);
  }

private:
  /// Teams fold chunks of a long run.
  Grouping alongRun() const {
    Grouping grouping;
    grouping.span = shape.run;
    grouping.run = packetLength(size);
    const std::int64_t packets = ceilDiv(shape.run, grouping.run);
    // About 64 bytes a thread. To keep order those are neighbours, and more would not coalesce.
    const std::int64_t fewestSteps = std::max<std::int64_t>(1, 64 / (grouping.run * size));
    grouping.lanes = std::bit_floor<std::uint64_t>(
        std::clamp<std::int64_t>(packets / fewestSteps, 1, mostLanes));

    const std::int64_t allSteps = ceilDiv(packets, grouping.lanes);
    if (allSteps <= (isCommutative || shape.total() < smallLaunch ? 16 : 2 * fewestSteps))
      grouping.steps = allSteps;
    else if (isCommutative)
      grouping.steps = std::min(allSteps, stepsToFillDevice(grouping.run, 4, 32));
    else
      grouping.steps = std::max<std::int64_t>(fewestSteps, mostLanes < 8 ? 8 : 1);

    grouping.chunkStride = grouping.lanes * grouping.steps * grouping.run;
    grouping.chunks = ceilDiv(shape.run, grouping.chunkStride);
    grouping.laneStride = grouping.run * (isCommutative ? 1 : grouping.steps);
    grouping.stepStride = grouping.run * (isCommutative ? grouping.lanes : 1);
    return grouping;
  }

  /// Each thread folds a short run in each of several rows.
  Grouping downRows() const {
    Grouping grouping;
    const std::int64_t width = shape.columns * shape.run;
    grouping.span = shape.rows * width;
    grouping.columns = shape.columns;
    grouping.run = shape.run;
    grouping.steps = shape.rows <= 64 ? shape.rows : stepsToFillDevice(shape.run, 16, 128);
    grouping.chunks = ceilDiv(shape.rows, grouping.steps);
    // Chunks that take turns at the rows read memory in order, however narrow the rows are.
    grouping.chunkStride = width * (isCommutative ? 1 : grouping.steps);
    grouping.stepStride = width * (isCommutative ? grouping.chunks : 1);
    return grouping;
  }

  /// As many steps as still leave a few waves of threads.
  std::int64_t stepsToFillDevice(std::int64_t run, std::int64_t least, std::int64_t most) const {
    return std::bit_floor<std::uint64_t>(
        std::clamp(shape.total() / run / (4 * fullDevice), least, most));
  }

  Variant variantFor(const Grouping &grouping) const {
    Variant variant(Driver::Reduce, footprint);
    variant.isFromPartials = reduction.source() != nullptr;
    const bool isSmall = footprint.count < smallLaunch;
    variant.hasTeams = grouping.lanes > 1 || (isSmall && mostLanes == variant.groupX);
    if (variant.hasTeams)
      variant.groupX = mostLanes;

    const unsigned bytes = variant.isFromPartials ? size : std::max(size, footprint.bytes);
    const bool isHeavy = footprint.has(abi::HasHeavyElement);
    if (isSmall || footprint.has(abi::HasLongElement) || grouping.run * bytes > 256 ||
        (isHeavy && grouping.run > 4))
      return variant;
    variant.run = grouping.run;
    variant.runsAdjoin = grouping.stepStride == grouping.run;
    const std::int64_t batch =
        std::min({grouping.steps, 32 / grouping.run, 64 / (grouping.run * size),
                  192 / (grouping.run * bytes), std::int64_t{isHeavy ? 1 : 8}});
    variant.batch = std::bit_floor<std::uint64_t>(std::max<std::int64_t>(batch, 1));

    const std::int64_t laneBytes = grouping.steps * grouping.run * bytes;
    const bool isOneBatch = grouping.span == grouping.steps * grouping.columns * grouping.run;
    if (isOneBatch && !isHeavy && grouping.lanes == 1 && laneBytes <= 16) {
      variant.batch = grouping.steps;
      variant.turns = std::min<std::int64_t>(8, 32 / laneBytes);
    }

    if (grouping.span % grouping.run == 0 || grouping.span == shape.total()) {
      if (variant.isFromPartials)
        variant.hasPackets = true;
      else
        usePacketsWhereAligned(variant, footprint);
    }
    return variant;
  }

  const Footprint &footprint;
  Reduction &reduction;
  const FoldShape shape;
  const unsigned size;
  const bool isCommutative;
  std::int64_t mostLanes;
  std::int64_t fullDevice; ///< About as many threads as can run at once.
};

} // namespace

void foldOnDevice(const Footprint &footprint, Reduction &reduction) {
  PassPlanner(footprint, reduction).launch();
}

} // namespace brook::rt
