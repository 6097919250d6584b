#include "launch/MapGrid.h"

#include <algorithm>

namespace brook::rt {

static bool isOneLongRow(const Footprint &footprint) {
  return footprint.isDense && !footprint.has(abi::UsesPosition) &&
         std::ranges::all_of(footprint.parameters(), [&](const abi::Parameter &parameter) {
           return !footprint.isResized(parameter) || footprint.isBroadcast(parameter);
         });
}

MapGrid::MapGrid(const Footprint &footprint) {
  if (isOneLongRow(footprint))
    extent = {footprint.count, 1, 1, 1};
  else
    std::ranges::copy(footprint.extent, extent.begin());
}

bool MapGrid::isWide() const {
  return extent[0] >= narrowestGroup || extent[1] * extent[2] * extent[3] == 1;
}

std::optional<MapGrid> MapGrid::cutIntoRows(const Launcher &launcher) const {
  const std::int64_t length = launcher.assumptions.rowLength;
  if (extent[1] * extent[2] * extent[3] > 1 || launcher.footprint.call.begin[0] != 0 ||
      length < narrowestGroup || extent[0] % length != 0 || extent[0] / length > mostGroups)
    return std::nullopt;
  MapGrid rows = *this;
  rows.extent = {length, extent[0] / length, 1, 1};
  rows.hasRows = true;
  return rows;
}

void MapGrid::describe(Schedule &schedule, const Footprint &footprint) const {
  schedule.rank = extent[2] * extent[3] > 1 ? 4 : extent[1] > 1 || hasRows ? 2 : 1;
  schedule.hasRows = hasRows;
  footprint.launch().plan[plan::Width] = extent[0];
  footprint.launch().plan[plan::Rows] = extent[1];
}

} // namespace brook::rt
