#include "Schedule/Schedule.h"

#include <algorithm>
#include <bit>

namespace brookc::schedule {

bool Schedule::hasInterior() const { return std::ranges::count(facts, Validity::Interior) != 0; }

bool needsArgumentBuffer(unsigned slots, std::size_t blockSize, std::size_t limit) {
  // A source, a target and a log follow the slots, and the block may be aligned to 32 bytes.
  return (slots + 3) * sizeof(std::uint64_t) + 32 + blockSize > limit;
}

std::string entryName(std::string_view kernel) {
  // That of a fused kernel may be very long.
  std::string name = "brk_run_" + std::string(kernel.substr(0, 48));
  const auto isForeign = [](char c) {
    return (c < '0' || c > '9') && (c < 'a' || c > 'z') && (c < 'A' || c > 'Z');
  };
  std::ranges::replace_if(name, isForeign, '_');
  return name;
}

unsigned largestTeam(std::size_t operandSize) {
  constexpr std::size_t sharedMemoryOfAnyDevice = 32768;
  return std::bit_floor(
      std::clamp<std::size_t>(sharedMemoryOfAnyDevice / operandSize, 1, largestGroup));
}

std::string describe(const Schedule &schedule) {
  using std::to_string;
  if (schedule.isPlain)
    return "plain";
  const auto area = [](unsigned columns, unsigned rows) {
    return to_string(columns) + " x " + to_string(rows);
  };
  const unsigned elements = schedule.elements() * std::max(schedule.batch, 1U) * schedule.turns;
  std::string text = schedule.team > 1 ? to_string(schedule.team) + " threads an element"
                     : schedule.isTiled
                         ? "tiles of " + area(schedule.run * schedule.across, schedule.down)
                     : elements == 1 ? "1 element a thread"
                                     : to_string(elements) + " elements a thread";
  if (schedule.spreading != Spreading::None)
    text += schedule.spreading == Spreading::PerTeam ? ", own rounds spread" : ", rounds spread";
  else if (schedule.skeleton == Skeleton::Block)
    text += ", gathers staged for blocks of " + area(schedule.block()[0], schedule.block()[1]);
  const auto add = [&](bool holds, const char *words) { text += holds ? words : ""; };
  const auto uses = [&](Access access) { return std::ranges::count(schedule.access, access) != 0; };
  add(uses(Access::Aligned) || uses(Access::Shifted) || schedule.hasAlignedPartials, ", packets");
  add(schedule.skeleton == Skeleton::Privatized, ", atomics in shared memory");
  add(uses(Access::Staged), ", staged stores");
  add(uses(Access::Broadcast), ", a broadcast input");
  add(uses(Access::Resized), ", a resized input");
  add(std::ranges::count(schedule.facts, Validity::Everywhere) != 0, ", integer subscripts");
  add(schedule.hasInterior(), ", an interior without clamps");
  add(schedule.isUnrolled, ", unrolled loops");
  add(schedule.specialization != Specialization(), ", specialised");
  add(schedule.isWide, ", 64-bit offsets");
  return text;
}

} // namespace brookc::schedule
