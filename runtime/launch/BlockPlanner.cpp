#include "launch/MapGrid.h"
#include "launch/Packets.h"

#include <algorithm>

namespace brook::rt {

/// Whether every run of every output is a whole packet, wherever its block starts.
static bool storesPackets(const Footprint &footprint, const MapGrid &grid, unsigned run) {
  const auto isAligned = [&](const abi::Parameter &parameter) {
    const unsigned size = parameter.type->size, alignment = packetAlignment(run, size);
    bool holds =
        run * size <= longestPacket && startAddress(footprint, parameter.slot) % alignment == 0;
    for (unsigned axis = 1; axis < 4 && !grid.hasRows; ++axis)
      holds &= grid.extent[axis] == 1 ||
               footprint.view(parameter.slot).stride[axis - 1] * size % alignment == 0;
    return holds;
  };
  return run > 1 && grid.extent[0] % run == 0 &&
         std::ranges::all_of(footprint.parameters(), [&](const abi::Parameter &parameter) {
           return parameter.role != abi::Role::Output || isAligned(parameter);
         });
}

MapPlan planBlocks(const Launcher &launcher, const MapGrid &grid, const Layout &layout) {
  constexpr std::size_t reserved = 1 << 10; // By drivers, for themselves.
  const Footprint &footprint = launcher.footprint;
  Schedule schedule = launcher.baseSchedule(layout);
  grid.describe(schedule, footprint);
  schedule.sharedBytes = std::min<std::size_t>(
      std::max(footprint.call.device->info().sharedMemory, reserved) - reserved,
      schedule::mostStagedBytes / (layout.spreading == schedule::Spreading::InLockstep ? 2 : 1));
  if (storesPackets(footprint, grid, layout.run))
    for (const abi::Parameter &parameter : footprint.parameters())
      if (parameter.role == abi::Role::Output)
        schedule.access[parameter.slot] = Access::Aligned;

  const auto [width, height, depth, planes] = grid.extent;
  const auto [columns, rows] = layout.block();
  return {std::move(schedule), {{ceilDiv(width, columns), ceilDiv(height, rows), depth * planes}}};
}

} // namespace brook::rt
