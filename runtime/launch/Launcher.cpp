#include "launch/Launcher.h"

#include "core/Profile.h"
#include "core/Tier.h"
#include "launch/Estimate.h"
#include "launch/VariantCheck.h"

#include <algorithm>
#include <bit>
#include <memory_resource>

namespace brook::rt {
namespace {

using schedule::Validity;

/// Rounds. In a shorter loop, those that unrolling leaves over would be most of them.
constexpr double longLoop = 24;
/// Elements. A GPU's thread that waits for so many loads in turn makes even a small launch slow.
constexpr std::int64_t deepThread = 16;

double estimateSeconds(const Footprint &footprint, std::int64_t depth, double rounds = 0) {
  constexpr double secondsOfCollision = 2e-10, loadLatency = 3e-7;
  const DeviceInfo &device = footprint.call.device->info();
  const double collisions = std::ranges::any_of(footprint.parameters(), isAccumulated)
                                ? static_cast<double>(footprint.count) * std::max(rounds, 1.0)
                                : 0;
  return std::max(
      {collisions * secondsOfCollision, device.isGpu ? static_cast<double>(depth) * loadLatency : 0,
       estimateSeconds(device, footprint.count, estimateInstructions(footprint.kernel, rounds),
                       footprint.bytes)});
}

bool needsArgumentBuffer(const BoundCall &call, std::size_t limit) {
  return schedule::needsArgumentBuffer(call.kernel->slotCount, call.arguments.size(), limit);
}

void requireGroupFits(const Program &program, unsigned threads, const DeviceInfo &device) {
  if (threads > program.maxGroupSize)
    throw Unsupported("its group size is " + std::to_string(threads) + ", but " + device.name +
                      " has registers for only " + std::to_string(program.maxGroupSize) +
                      " of its threads");
}

/// Every schedule keeps to the plain program's limit, so that all group a reduction alike.
unsigned largestGroupOf(Device &device, const abi::KernelInfo &kernel) {
  return device.info().programsLimitGroups
             ? Variants::of({&kernel, &device}).plain(kernel).maxGroupSize
             : device.info().maxGroupSize;
}

std::size_t privateCopies(const DeviceInfo &device, const abi::KernelInfo &kernel) {
  return device.privateMemory / std::max(kernel.privateSize, 1U);
}

void dispatch(const BoundCall &call, Program &program, std::array<unsigned, 2> groupSize,
              const Groups &groups, bool argumentsInBuffer) {
  Device &device = *call.device;
  requireGroupFits(program, groupSize[0] * groupSize[1], device.info());
  if (call.check)
    call.check->hasLaunched = true;
  std::array<Memory, 32> room;
  std::pmr::monotonic_buffer_resource arena(static_cast<void *>(room.data()), sizeof room);
  std::pmr::vector<Memory> buffers(&arena);
  buffers.reserve(call.views.size() + 4);
  for (const View &view : call.views)
    buffers.push_back(view.memory);
  buffers.insert(buffers.end(), {groups.source, groups.target, call.log});

  Dispatch launch;
  Buffer block;
  if (argumentsInBuffer) {
    const std::size_t size = call.arguments.size();
    block = device.allocate(size);
    device.upload({block.memory()}, call.arguments.data(), {size, 1, 1, 1}, /*wait=*/true);
    buffers.push_back(block.memory());
  } else {
    launch.arguments = call.arguments;
  }
  std::ranges::copy(groups.count, launch.groups.begin());
  std::ranges::copy(groupSize, launch.groupSize.begin());
  launch.buffers = buffers;
  device.backend().launch(program, launch);
  if (call.hasLaunched)
    *call.hasLaunched = true;
}

} // namespace

std::size_t privateCopies(const Footprint &footprint) {
  return privateCopies(footprint.call.device->info(), footprint.kernel);
}

unsigned usualGroupSize(Device &device, const abi::KernelInfo &kernel) {
  // A skeleton inlines the element at several places, and each may have its own local arrays.
  const unsigned most = std::min(schedule::largestGroup, largestGroupOf(device, kernel));
  return std::bit_floor(std::clamp<std::size_t>(privateCopies(device.info(), kernel) / 8, 1, most));
}

unsigned groupSizeFor(const Footprint &footprint, std::int64_t threads) {
  constexpr std::int64_t groupsPerUnit =
      4; // With fewer, the busiest unit has far more than its share.
  const DeviceInfo &info = footprint.call.device->info();
  unsigned size = usualGroupSize(footprint);
  while (info.isGpu && footprint.isHeavy() && size > narrowestGroup &&
         threads < size * groupsPerUnit * info.computeUnits)
    size /= 2;
  return size;
}

void allowIndex(Schedule &schedule, std::int64_t largest) {
  schedule.isWide = schedule.isWide || largest >= INT32_MAX - (1 << 20);
}

Launcher::Launcher(const Footprint &footprint, std::int64_t depth)
    : footprint(footprint), seconds(estimateSeconds(footprint, depth)),
      variants(Variants::of(footprint.call)) {
  const bool mayGain = footprint.count >= smallLaunch || footprint.isLong() ||
                       (depth >= deepThread && footprint.call.device->info().isGpu);
  if (!footprint.call.isPlain && (tier() == Tier::Eager || (tier() == Tier::Adaptive && mayGain)))
    traits = variants.analysis(footprint.kernel, seconds);
  if (!traits)
    return;
  assumptions = variants.assume(footprint);
  seconds = estimateSeconds(footprint, depth, assumptions.rounds);
}

bool Launcher::countsEveryLoop() const {
  return std::ranges::all_of(std::span(assumptions.facts).first(traits->loopFacts),
                             [](Validity fact) { return fact == Validity::Everywhere; });
}

Schedule Launcher::baseSchedule(Skeleton skeleton) const {
  return baseSchedule({.skeleton = skeleton,
                       .groupX = usualGroupSize(footprint),
                       .isDense = skeleton != Skeleton::Grid && footprint.isDense});
}

Schedule Launcher::baseSchedule(Layout layout) const {
  const BoundCall &call = footprint.call;
  Schedule schedule = std::move(layout);
  schedule.argumentsInBuffer = needsArgumentBuffer(call, call.device->info().maxArgumentSize);
  schedule.isUnrolled = traits->canUnroll && assumptions.innerRounds >= longLoop;
  schedule.access.assign(footprint.kernel.slotCount, Access::Singly);
  schedule.facts = assumptions.facts;
  schedule.specialization = assumptions.specialization;
  std::ranges::replace(schedule.facts, Validity::Interior, Validity::Nowhere);
  allowIndex(schedule, std::max(footprint.count, footprint.reach));
  for (const abi::Parameter &parameter : footprint.parameters()) {
    const bool isResizedIterator =
        parameter.role == abi::Role::Iterator && call.views[parameter.slot].extent != call.shape;
    if (footprint.isBroadcast(parameter))
      schedule.access[parameter.slot] = Access::Broadcast;
    else if (footprint.isResized(parameter) || isResizedIterator)
      schedule.access[parameter.slot] = Access::Resized;
  }
  return schedule;
}

bool Launcher::useInterior(Schedule &schedule) const {
  schedule.facts = assumptions.facts;
  if (!schedule.hasInterior())
    return false;
  std::ranges::copy(assumptions.interior.begin, footprint.launch().plan + plan::FastBegin);
  std::ranges::copy(assumptions.interior.end, footprint.launch().plan + plan::FastEnd);
  return true;
}

Variants::Variant *Launcher::variantFor(const Schedule &schedule) const {
  return variants.find(footprint.kernel, schedule, seconds);
}

Variants::Variant &Launcher::request(const Schedule &schedule) const {
  return variants.request(footprint.kernel, schedule);
}

Tuner &Launcher::tunerFor(const GridExtents &extent) const {
  return variants.tuner(footprint.kernel, {extent, assumptions.innerRounds, assumptions.rounds},
                        usualGroupSize(footprint));
}

bool Launcher::launch(Variants::Variant *variant, const BoundCall &call,
                      const Groups &groups) const {
  Program *program = variant ? variant->program.load() : nullptr;
  if (!program || (call.check && !variant->isTrusted && !call.check->admits(*variant, *program)))
    return false;
  const Schedule &schedule = variant->schedule;
  try {
    dispatch(call, *program, {schedule.groupX, schedule.groupY}, groups,
             schedule.argumentsInBuffer);
  } catch (const Failure &failure) {
    if (call.device->backend().gate.isOpen())
      Variants::drop(*variant, footprint.kernel.name, failure.what());
    return false;
  }
  profileSchedule(variant->description, traits->obstacle);
  return true;
}

void Launcher::launchPlain(const BoundCall &call, unsigned groupSize, const Groups &groups) const {
  for (unsigned slot = 0; slot < footprint.kernel.slotCount; ++slot)
    footprint.view(slot).offset = call.views[slot].offset;
  const bool isCuda = call.device->info().api == Api::Cuda;
  dispatch(call, variants.plain(footprint.kernel), {groupSize, 1}, groups,
           needsArgumentBuffer(call, isCuda ? schedule::leastCudaArguments
                                            : schedule::leastOpenCLArguments));
  profileSchedule("plain", tier() == Tier::Off ? "runs under BRT_OPTIMIZE=off"
                           : call.isPlain ? "is on an untested driver, where variants need a check"
                                          : "had not yet run long enough to repay a build");
}

} // namespace brook::rt
