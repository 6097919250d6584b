// What a program did the last few times that it came to a place, as a branch predictor keeps it.
#pragma once

#include <algorithm>
#include <array>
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
class Pace {
public:
  /// Gives the site of a call, which is known by its kernel, its size and the call before it.
  std::size_t arrive(const void *kernel, std::size_t elements) {
    comeBack();
    const std::size_t call = std::hash<const void *>()(kernel) * 31 + elements;
    return site = std::exchange(previous, call) * 0x9e3779b97f4a7c15 + call;
  }
  bool willBeBack() const { return returns.at(site) > 0; }

  /// Ends a call. If `mayDelay`, nothing is lost however long the thread stays away.
  void leave(bool mayDelay) {
    if (mayDelay)
      returns.add(site, 1);
    else
      left = Clock::now();
  }

  void comeBack() {
    if (const Clock::time_point since = std::exchange(left, {}); since != Clock::time_point())
      returns.add(site, Clock::now() - since < soon ? 1 : -1);
  }

private:
  using Clock = std::chrono::steady_clock;
  static constexpr std::chrono::microseconds soon{50};

  SiteCounters returns{0, 3};
  std::size_t previous = 0, site = 0;
  Clock::time_point left;
};

} // namespace brook::rt
