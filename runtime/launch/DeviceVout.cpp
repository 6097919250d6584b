// Plans the three launches of Generator/Vout.cpp.
#include "launch/Packets.h"
#include "launch/Planners.h"

#include <algorithm>
#include <bit>
#include <utility>

namespace brook::rt {
namespace {

using schedule::VoutPass;

/// Few enough for one group to scan their counts at once.
constexpr std::int64_t mostGroups = 8192;

/// A thread of a simple filter takes 64 bytes of neighbours. Any other kernel takes one element.
unsigned runLength(const Footprint &footprint, std::size_t vouts) {
  const auto vout =
      std::ranges::find(footprint.parameters(), abi::Role::Vout, &abi::Parameter::role);
  if (vouts != 1 || vout->pushLimit != 1 || footprint.isHeavy())
    return 1;
  const unsigned size = std::max({vout->type->size, footprint.widest, footprint.bytes / 4, 4U});
  return std::bit_floor(std::max(1U, 64 / size));
}

class VoutPlanner {
public:
  VoutPlanner(const Footprint &footprint, std::size_t vouts, const PlaceVouts &place)
      : launcher(footprint), footprint(footprint), vouts(vouts), place(place),
        groupSize(usualGroupSize(footprint)) {}

  /// The count and the write must share out the elements alike, so both are plain or neither is.
  void launch() {
    if (launcher.traits && launchOptimized())
      return;
    shareOut(1);
    launchPlain(VoutPass::Count, footprint.call, groups);
    launchPlain(VoutPass::Write, place(scan()), groups);
  }

private:
  bool launchOptimized() {
    Schedule schedule = launcher.baseSchedule(Skeleton::Vout);
    schedule.run = runLength(footprint, vouts);
    if (schedule.run > 1)
      usePacketsWhereAligned(schedule, footprint);
    allowIndex(schedule, shareOut(schedule.run));
    Variants::Variant *count = launcher.variantFor(schedule);
    schedule.pass = VoutPass::Write;
    Variants::Variant *write = launcher.variantFor(schedule);
    if (!write || !launcher.launch(count, footprint.call, groups))
      return false;

    const std::vector<std::int64_t> totals = scan();
    allowIndex(schedule, std::ranges::max(totals));
    if (schedule.isWide != write->schedule.isWide)
      write = launcher.variantFor(schedule);
    return write && launcher.launch(write, place(totals), groups);
  }

  /// Gives the number of places that the threads look at.
  std::int64_t shareOut(unsigned run) {
    const std::int64_t roundSize = std::int64_t{groupSize} * run;
    const std::int64_t allRounds = ceilDiv(footprint.count, roundSize);
    brk_long *words = footprint.launch().plan;
    words[plan::Count] = footprint.count;
    const std::int64_t rounds = words[plan::Rounds] = ceilDiv(allRounds, mostGroups);
    const std::int64_t count = words[plan::Groups] = ceilDiv(allRounds, rounds);
    table = footprint.call.device->allocate(vouts * sizeof(brk_long) * (1 + count));
    groups = {.count = {count, 1, 1}, .target = table.memory()};
    return count * rounds * roundSize;
  }

  void launchPlain(VoutPass pass, const BoundCall &call, const Groups &own) const {
    footprint.launch().plan[plan::Pass] = static_cast<brk_long>(pass);
    launcher.launchPlain(call, groupSize, own);
  }

  /// Waits for the total of each vout.
  std::vector<std::int64_t> scan() const {
    std::vector<std::int64_t> totals(vouts);
    brk_long &rounds = footprint.launch().plan[plan::Rounds];
    const brk_long roundsOfOthers = std::exchange(rounds, 1);
    launchPlain(VoutPass::Scan, footprint.call,
                {.count = {std::ssize(totals), 1, 1}, .target = table.memory()});
    rounds = roundsOfOthers;
    footprint.call.device->download(totals.data(), {table.memory()},
                                    {vouts * sizeof(brk_long), 1, 1, 1}, /*wait=*/true);
    return totals;
  }

  const Launcher launcher;
  const Footprint &footprint;
  const std::size_t vouts;
  const PlaceVouts &place;
  const unsigned groupSize;
  Buffer table;
  Groups groups;
};

} // namespace

void voutOnDevice(const Footprint &footprint, std::span<const unsigned> slots,
                  const PlaceVouts &place) {
  VoutPlanner(footprint, slots.size(), place).launch();
}

} // namespace brook::rt
