// A GPU reports a fault late, to whichever call comes next. This knows which kernels can have
// caused it: those launched since the device was last seen to finish its work.
#pragma once

#include <algorithm>
#include <cstdint>
#include <map>
#include <mutex>
#include <string>

namespace brook::rt {

class LaunchHistory {
public:
  /// A place in the queue: the number of launches before it.
  using Point = std::uint64_t;

  /// Follows the driver's launch, so that no wait on another thread can seem to have covered it.
  void noteLaunch(const std::string &kernel) {
    const std::lock_guard lock(mutex);
    latestLaunch[kernel] = ++launched;
  }

  Point now() const {
    const std::lock_guard lock(mutex);
    return launched;
  }

  void noteReached(Point point) {
    const std::lock_guard lock(mutex);
    reached = std::max(reached, point);
  }

  /// The message for an error that no later work on the device survives.
  std::string explainFault(const std::string &error) const {
    return "the device has failed: " + error + describeSuspects() +
           "; the process must be restarted to use it again";
  }

private:
  std::string describeSuspects() const {
    const std::lock_guard lock(mutex);
    std::map<Point, std::string> suspects;
    for (const auto &[kernel, point] : latestLaunch)
      if (point > reached)
        suspects[point] = kernel;
    std::string text;
    for (const auto &[point, kernel] : suspects)
      text += (text.empty() ? "; the cause may be a launch of '" : " or '") + kernel + "'";
    return text;
  }

  mutable std::mutex mutex;
  std::map<std::string, Point> latestLaunch;
  Point launched = 0, reached = 0;
};

} // namespace brook::rt
