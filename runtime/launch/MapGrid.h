// The axes over which a map's groups are laid.
#pragma once

#include "launch/Launcher.h"

namespace brook::rt {

/// CUDA's limit on the groups along y and z.
constexpr std::int64_t mostGroups = 65535;

struct MapGrid {
  /// The box that runs, or one long row if nothing can tell the difference.
  explicit MapGrid(const Footprint &footprint);

  GridExtents extent{};
  bool hasRows = false;

  /// Whether its rows are long enough for the accesses of neighbouring threads to coalesce.
  bool isWide() const;
  /// For a launch of one axis that the kernel takes apart into whole rows: the grid of those.
  std::optional<MapGrid> cutIntoRows(const Launcher &launcher) const;
  /// Puts it in a schedule, and in the launch's plan.
  void describe(Schedule &schedule, const Footprint &footprint) const;
};

/// What a planner proposes. It has also written the words of the launch's plan.
struct MapPlan {
  Schedule schedule;
  Groups groups;
};

/// For Generator/Grid.cpp. There may be more groups than a device can have.
MapPlan planGrid(const Launcher &launcher, bool mayTile);
/// For Generator/Privatized.cpp, if scatters only accumulate and their copies would pay.
std::optional<MapPlan> planPrivatized(const Launcher &launcher);
/// For Generator/Block.cpp.
MapPlan planBlocks(const Launcher &launcher, const MapGrid &grid, const Layout &layout);

} // namespace brook::rt
