// Plans one pass of a reduction for Generator/Reduction.cpp.
#include "launch/Packets.h"
#include "launch/Planners.h"
#include "launch/Reduction.h"

#include <algorithm>
#include <bit>

namespace brook::rt {
namespace {

// These decide the grouping, and so the last bits of a float sum.
constexpr std::int64_t threadsInUnit = 2048, wavesToFill = 4;
/// What a thread folds of one run: enough to keep loads in flight, and few enough to coalesce.
constexpr std::int64_t bytesInLane = 64, longestShortRun = 16;
/// Steps that are not worth a second pass, along a run and down rows.
constexpr std::int64_t fewSteps = 16, fewRows = 64;

// These decide only how operands are loaded.
constexpr std::int64_t mostBytesInRun = 256;
constexpr std::int64_t mostRunsInBatch = 8, mostOperandsInBatch = 32, mostBytesInBatch = 192;
/// A thread whose result takes half of this or less makes several.
constexpr std::int64_t bytesInTurns = 32, mostTurns = 8;

/// Which operands each thread folds, in the terms of that file. It follows from the shapes, the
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
    const unsigned most = std::min(schedule::largestTeam(size), usualGroupSize(footprint));
    mostLanes = std::bit_floor(std::clamp<std::size_t>(info.sharedMemory / size, 1, most));
    fullDevice = std::int64_t{info.computeUnits} * threadsInUnit;
  }

  void launch() {
    const bool isShortRun =
        shape.run == 1 || (shape.run <= longestShortRun && shape.run * size <= bytesInLane);
    const Grouping grouping = isShortRun ? downRows() : alongRun();
    const Memory target = isShortRun ? reduction.leave(1, grouping.chunks)
                                     : reduction.leave(grouping.chunks, shape.rows);

    brk_long *words = footprint.launch().plan;
    words[plan::Total] = shape.total();
    words[plan::Span] = grouping.span;
    words[plan::Columns] = grouping.columns;
    words[plan::Chunks] = grouping.chunks;
    words[plan::ChunkStride] = grouping.chunkStride;
    words[plan::LaneBits] = std::countr_zero<std::uint64_t>(grouping.lanes);
    words[plan::LaneStride] = grouping.laneStride;
    words[plan::Steps] = grouping.steps;
    words[plan::StepStride] = grouping.stepStride;
    words[plan::Run] = grouping.run;
    words[plan::FromPartials] = reduction.source() != nullptr;

    const std::int64_t threadsInStretch = grouping.chunks * grouping.columns * grouping.lanes;
    const auto groupsOf = [&](std::int64_t threads) {
      return Groups{{ceilDiv(shape.total() / grouping.span * threadsInStretch, threads), 1, 1},
                    reduction.source(),
                    target};
    };
    const unsigned groupSize = grouping.lanes > 1 ? mostLanes : usualGroupSize(footprint);
    const Launcher launcher(footprint, grouping.steps * grouping.run);
    if (launcher.traits) {
      Schedule schedule = scheduleFor(launcher, grouping);
      schedule.groupX = groupSize;
      const std::int64_t threadsInGroup = std::int64_t{groupSize} * schedule.turns;
      const Groups groups = groupsOf(threadsInGroup);
      // Spare threads of the last group, and a thread's last batch, look past the end.
      allowIndex(schedule,
                 ceilDiv(groups.count[0] * threadsInGroup, threadsInStretch) * grouping.span +
                     (schedule.batch + 1) * grouping.stepStride);
      Variants::Variant *variant = launcher.variantFor(schedule);
      // An earlier call's results would hide a lost store from the check.
      if (variant && footprint.call.check && !variant->isTrusted)
        footprint.call.device->backend().zero(target, reduction.shape().total() * size);
      if (launcher.launch(variant, footprint.call, groups))
        return;
    }
    launcher.launchPlain(footprint.call, groupSize, groupsOf(groupSize));
  }

private:
  /// Teams fold chunks of a long run.
  Grouping alongRun() const {
    Grouping grouping;
    grouping.span = shape.run;
    grouping.run = packetLength(size);
    const std::int64_t packets = ceilDiv(shape.run, grouping.run);
    const std::int64_t fewestSteps = std::max<std::int64_t>(1, bytesInLane / (grouping.run * size));
    grouping.lanes = std::bit_floor<std::uint64_t>(
        std::clamp<std::int64_t>(packets / fewestSteps, 1, mostLanes));

    const std::int64_t allSteps = ceilDiv(packets, grouping.lanes);
    if (allSteps <= (isCommutative || shape.total() < smallLaunch ? fewSteps : 2 * fewestSteps))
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
    grouping.steps = shape.rows <= fewRows ? shape.rows : stepsToFillDevice(shape.run, 16, 128);
    grouping.chunks = ceilDiv(shape.rows, grouping.steps);
    // Chunks that take turns at the rows read memory in order, however narrow the rows are.
    grouping.chunkStride = width * (isCommutative ? 1 : grouping.steps);
    grouping.stepStride = width * (isCommutative ? grouping.chunks : 1);
    return grouping;
  }

  /// As many steps as still leave a few waves of threads.
  std::int64_t stepsToFillDevice(std::int64_t run, std::int64_t least, std::int64_t most) const {
    return std::bit_floor<std::uint64_t>(
        std::clamp(shape.total() / run / (wavesToFill * fullDevice), least, most));
  }

  Schedule scheduleFor(const Launcher &launcher, const Grouping &grouping) const {
    Schedule schedule = launcher.baseSchedule(Skeleton::Reduction);
    schedule.hasTeams = grouping.lanes > 1;
    schedule.isFromPartials = reduction.source() != nullptr;
    if (schedule.isFromPartials) {
      schedule.facts = {};
      schedule.specialization = {};
    }

    const unsigned bytes = schedule.isFromPartials ? size : std::max(size, footprint.bytes);
    const bool isHeavy = footprint.isHeavy();
    if (footprint.isLong() || grouping.run * bytes > mostBytesInRun ||
        (isHeavy && grouping.run > 4))
      return schedule;
    if (!schedule.isFromPartials)
      launcher.useInterior(schedule);
    schedule.run = grouping.run;
    schedule.runsAdjoin = grouping.stepStride == grouping.run;
    const std::int64_t batch = std::min(
        {grouping.steps, mostOperandsInBatch / grouping.run, bytesInLane / (grouping.run * size),
         mostBytesInBatch / (grouping.run * bytes), isHeavy ? 1 : mostRunsInBatch});
    schedule.batch = std::bit_floor<std::uint64_t>(std::max<std::int64_t>(batch, 1));

    const std::int64_t laneBytes = grouping.steps * grouping.run * bytes;
    const bool isOneBatch = grouping.span == grouping.steps * grouping.columns * grouping.run;
    if (isOneBatch && !isHeavy && grouping.lanes == 1 && 2 * laneBytes <= bytesInTurns) {
      schedule.batch = grouping.steps;
      schedule.turns = std::min(mostTurns, bytesInTurns / laneBytes);
    }

    if (grouping.span % grouping.run == 0 || grouping.span == shape.total()) {
      if (schedule.isFromPartials)
        schedule.hasAlignedPartials = true;
      else
        usePacketsWhereAligned(schedule, footprint);
    }
    return schedule;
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
