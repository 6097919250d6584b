// Tests the guards of <brook/abi/guards.h> against a launch.
#pragma once

#include "Schedule/Intervals.h"
#include "launch/Footprint.h"

#include <memory_resource>

namespace brook::rt {

namespace schedule = brookc::schedule;

/// The value of a step that reads the launch. Nothing, for a constant that is no whole number.
schedule::Range readLaunch(const Footprint &footprint, const abi::RangeStep &step);

/// The part of a launch's box in which some facts hold, counted from the box's start.
struct Interior {
  Extents begin{}, end{};

  /// All of the box.
  static Interior of(const Footprint &footprint) { return {{}, footprint.extent}; }
  std::int64_t count() const;
  bool operator==(const Interior &) const = default;
};

class GuardTest {
public:
  GuardTest(const Footprint &footprint, std::span<const abi::RangeStep> steps);

  /// What is left of `box` where the fact holds. It may be empty.
  Interior narrow(Interior box, const abi::Fact &fact) const;
  schedule::Range rangeOf(int step) const { return ranges[step]; }

private:
  const Footprint &footprint;
  alignas(schedule::Range) std::array<std::byte, 128 * sizeof(schedule::Range)> room;
  std::pmr::monotonic_buffer_resource arena{room.data(), room.size()};
  std::pmr::vector<schedule::Range> ranges;
};

/// Where all of the facts hold.
Interior interiorOf(const Footprint &footprint, const abi::Guards &guards);

} // namespace brook::rt
