// What the planners of a device launch through. A planner asks whether the launch is worth a
// schedule, proposes one, and falls back on the plain program while that has no variant.
#pragma once

#include "launch/Variants.h"

namespace brook::rt {

namespace plan = schedule::plan;
using schedule::Access;
using schedule::Schedule;
using schedule::Skeleton;

/// Launches of fewer cheap elements take as long as an empty one, whatever their schedule.
constexpr std::int64_t smallLaunch = 1 << 14;

/// Threads that a row must occupy for their accesses to coalesce.
constexpr unsigned narrowestGroup = 32;

/// Threads in a group, where the kernel does not say.
unsigned usualGroupSize(Device &device, const abi::KernelInfo &kernel);
inline unsigned usualGroupSize(const Footprint &footprint) {
  return usualGroupSize(*footprint.call.device, footprint.kernel);
}

/// How many instances' local arrays fit in the private memory of one group.
std::size_t privateCopies(const Footprint &footprint);

/// The usual size, or less if `threads` would otherwise leave part of a GPU idle.
unsigned groupSizeFor(const Footprint &footprint, std::int64_t threads);

/// Widens the schedule's offsets unless they all stay well below `largest`.
void allowIndex(Schedule &schedule, std::int64_t largest);

/// The groups of a launch, and the skeleton's own buffers.
struct Groups {
  std::array<std::int64_t, 3> count{1, 1, 1};
  Memory source = nullptr, target = nullptr;
};

class Launcher {
public:
  /// A thread of the plain program takes `depth` elements, one after the other.
  explicit Launcher(const Footprint &footprint, std::int64_t depth = 1);

  const Footprint &footprint;
  /// Null if the launch is not worth a schedule.
  const schedule::Traits *traits = nullptr;
  Assumptions assumptions;
  double seconds; ///< That the plain program would take, roughly.

  /// Whether every loop that the analysis could count is counted in this launch.
  bool countsEveryLoop() const;
  /// One element a thread, with the facts that hold everywhere. It needs `traits`.
  Schedule baseSchedule(Skeleton skeleton) const;
  /// The same, with the threads and elements of a layout.
  Schedule baseSchedule(Layout layout) const;
  /// Adds the facts that hold in the interior, and puts that in the plan. False if there are none.
  bool useInterior(Schedule &schedule) const;

  /// Null while the plain program is to run instead.
  Variants::Variant *variantFor(const Schedule &schedule) const;
  /// Has it built in the background, unless it is already.
  Variants::Variant &request(const Schedule &schedule) const;
  Tuner &tunerFor(const GridExtents &extent) const;
  /// False if there is no variant, or it could not be launched.
  bool launch(Variants::Variant *variant, const BoundCall &call, const Groups &groups) const;
  void launchPlain(const BoundCall &call, unsigned groupSize, const Groups &groups) const;

private:
  Variants &variants;
};

} // namespace brook::rt
