// What a program did the last few times that it came to a place, as a branch predictor keeps it.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <chrono>
#include <cstddef>
#include <functional>
#include <utility>

namespace brook::rt {

/// A saturating counter for each of the sites seen lately.
class SiteCounters {
public:
  /// A site that is new, or has been forgotten, starts at `initial`.
  SiteCounters(int initial, int most) : initial(initial), most(most) {}

  int at(std::size_t site) const {
    const Entry &entry = entries[site % entries.size()];
    return entry.site == site ? entry.count : initial;
  }
  void add(std::size_t site, int change) {
    entries[site % entries.size()] = {site, std::clamp(at(site) + change, 0, most)};
  }

private:
  struct Entry {
    std::size_t site = 0;
    int count = 0;
  };

  const int initial, most;
  std::array<Entry, 1021> entries;
};

/// Predicts whether a thread that makes a call will soon be back, with another call or to look at a
/// stream. If not, it has host work to do, which the device's should overlap.
template <class Clock = std::chrono::steady_clock> class Pace {
public:
  /// Gives the site of a call, which is known by its kernel, its size and the call before it. The
  /// size counts to a power of two, so that a loop over a shrinking domain comes back to its sites.
  std::size_t arrive(const void *kernel, std::size_t elements) {
    comeBack(arrived = Clock::now());
    ++burst;
    const std::size_t call = std::hash<const void *>()(kernel) * 67 + std::bit_width(elements);
    return site = combine(std::exchange(previous, call), call);
  }
  bool willBeBack() const {
    return returns.at(site) > 0 && loopExits.at(combine(site, burst)) == 0;
  }

  /// Ends a call. If `mayDelay`, nothing is lost however long the thread stays away. One that has
  /// launched nothing has taken too little time to read the clock for.
  void leave(bool mayDelay, bool hasLaunched = true) {
    if (mayDelay)
      returns.add(site, 1);
    else
      left = hasLaunched ? Clock::now() : arrived;
  }

  /// The thread uses a stream, or waits.
  void endBurst() {
    if (left != Time())
      comeBack(Clock::now());
    burst = 0;
  }

private:
  using Time = typename Clock::time_point;
  static constexpr std::chrono::microseconds soon{50};

  static std::size_t combine(std::size_t a, std::size_t b) { return a * 0x9e3779b97f4a7c15 + b; }

  void comeBack(Time now) {
    const Time since = std::exchange(left, {});
    if (since == Time())
      return;
    const bool isSoon = now - since < soon;
    const std::size_t round = combine(site, burst);
    returns.add(site, isSoon ? 1 : -1);
    if (!isSoon || loopExits.at(round) > 0)
      loopExits.add(round, isSoon ? -1 : 1);
    if (!isSoon)
      burst = 0;
  }

  SiteCounters returns{0, 3};
  /// A loop predictor. The rounds of a loop share their sites, so the last is known by its count.
  SiteCounters loopExits{0, 2};
  std::size_t previous = 0, site = 0;
  std::size_t burst = 0; ///< Calls since the thread last stayed away, used a stream or waited.
  Time arrived, left;
};

} // namespace brook::rt
