// The cost model for Generator/Block.cpp. It proposes a few ways to lay a launch over groups whose
// threads work together, and a Tuner chooses among them.
#pragma once

#include "Schedule/Schedule.h"
#include "core/Backend.h"

#include <compare>

namespace brook::rt {

namespace schedule = brookc::schedule;

using GridExtents = std::array<std::int64_t, 4>;

/// Launches whose sizes agree in their first three bits are tuned as one.
struct SizeClass {
  SizeClass(GridExtents extent, double innerRounds, double rounds);

  GridExtents extent;               ///< The least in the class.
  std::int64_t innerRounds, rounds; ///< As in Assumptions.

  auto operator<=>(const SizeClass &) const = default;
};

/// A Schedule with only the fields that its size class decides. One whose skeleton is not Block
/// leaves them all to the planners for threads that work alone, and only says if they may tile.
using Layout = schedule::Schedule;

/// For traits that have a Cooperation. The likeliest comes first, and one at least is no block.
/// Each block fits every launch of the class.
std::vector<Layout> proposeLayouts(const DeviceInfo &device, unsigned largestGroup,
                                   const schedule::Traits &traits, const SizeClass &size);

} // namespace brook::rt
