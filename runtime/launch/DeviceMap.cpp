// Chooses how a map runs on a device: privatised, in blocks, in a grid, in a line, or plainly.
#include "core/Profile.h"
#include "core/Tier.h"
#include "launch/MapGrid.h"
#include "launch/Planners.h"
#include "launch/Watchdog.h"

namespace brook::rt {
namespace {

unsigned linearGroupSize(const Footprint &footprint) {
  const unsigned ownSize = footprint.kernel.groupSize;
  return ownSize ? ownSize : groupSizeFor(footprint, footprint.count);
}

Groups planLine(const Footprint &footprint) {
  footprint.launch().plan[plan::Count] = footprint.count;
  return {{ceilDiv(footprint.count, linearGroupSize(footprint)), 1, 1}};
}

/// For threads that work alone.
MapPlan planWithoutBlocks(const Launcher &launcher, bool mayTile) {
  const Footprint &footprint = launcher.footprint;
  if (!footprint.kernel.groupSize && MapGrid(footprint).isWide())
    return planGrid(launcher, mayTile);
  MapPlan line{launcher.baseSchedule(Skeleton::Linear), planLine(footprint)};
  line.schedule.groupX = linearGroupSize(footprint);
  return line;
}

/// The grid that blocks would lie over, if they can run this launch.
std::optional<MapGrid> gridForBlocks(const Launcher &launcher) {
  const Footprint &footprint = launcher.footprint;
  const bool mayGain = footprint.call.device->info().isGpu || tier() == Tier::Eager;
  if (!launcher.traits->cooperation || !mayGain || !launcher.countsEveryLoop())
    return std::nullopt;
  const MapGrid grid(footprint);
  if (std::max(grid.extent[1], grid.extent[2] * grid.extent[3]) > mostGroups)
    return std::nullopt;
  return launcher.traits->rowLength ? grid.cutIntoRows(launcher) : grid;
}

bool launchTuned(const Launcher &launcher, const MapGrid &grid) {
  const BoundCall &call = launcher.footprint.call;
  Tuner &tuner = launcher.tunerFor(grid.extent);
  const auto planFor = [&](std::size_t number) {
    const Layout &layout = tuner.layouts[number];
    return layout.skeleton == Skeleton::Block ? planBlocks(launcher, grid, layout)
                                              : planWithoutBlocks(launcher, layout.isTiled);
  };
  const double work =
      static_cast<double>(launcher.footprint.count) * std::max(launcher.assumptions.rounds, 1.0);
  const Tuner::Advice advice = tuner.advise(work, launcher.seconds);
  for (const std::size_t number : advice.trials) {
    const MapPlan plan = planFor(number);
    Variants::Variant &variant = launcher.request(plan.schedule);
    if (variant.program &&
        tuner.time(number, work, [&] { return launcher.launch(&variant, call, plan.groups); }))
      return true;
    if (variant.isDropped)
      tuner.disqualify(number);
  }
  const MapPlan plan = planFor(advice.leader);
  return launcher.launch(launcher.variantFor(plan.schedule), call, plan.groups);
}

void launchParts(const Footprint &footprint, Split split) {
  BoundCall first = footprint.call, second = footprint.call;
  first.end[split.axis] = second.begin[split.axis] = first.begin[split.axis] + split.at;
  mapOnDevice(Footprint(first));
  mapOnDevice(Footprint(second));
}

/// False if the plain program is to run.
bool launchVariant(const Launcher &launcher) {
  const Footprint &footprint = launcher.footprint;
  if (const std::optional<MapPlan> plan = planPrivatized(launcher))
    return launcher.launch(launcher.variantFor(plan->schedule), footprint.call, plan->groups);
  if (const std::optional<MapGrid> grid = gridForBlocks(launcher))
    return launchTuned(launcher, *grid);
  const auto [schedule, groups] = planWithoutBlocks(launcher, /*mayTile=*/true);
  if (std::max(groups.count[1], groups.count[2]) <= mostGroups)
    return launcher.launch(launcher.variantFor(schedule), footprint.call, groups);
  const unsigned axis = groups.count[1] > mostGroups ? 1 : footprint.extent[3] > 1 ? 3 : 2;
  launchParts(footprint, {axis, footprint.extent[axis] / 2});
  return true;
}

} // namespace

void launchOverlapped(BoundCall call, const schedule::Overlap &overlap) {
  call.isPlain = true;
  const Footprint footprint(call);
  const auto [width, height] = overlap.core();
  if (isProfiling())
    profileSchedule("overlapping tiles with a halo of " + std::to_string(overlap.halo), "");
  Launcher(footprint).launchPlain(
      call, schedule::Overlap::threads,
      {{ceilDiv(call.shape[0], width) * ceilDiv(call.shape[1], height), 1, 1}});
}

void mapOnDevice(const Footprint &footprint) {
  const Launcher launcher(footprint);
  if (const std::optional<Split> split =
          splitForWatchdog(footprint, launcher.assumptions.instructions))
    return launchParts(footprint, *split);
  if (!launcher.traits || !launchVariant(launcher))
    launcher.launchPlain(footprint.call, linearGroupSize(footprint), planLine(footprint));
}

} // namespace brook::rt
