// What the profiler has learnt, and its two printed forms. Times are in seconds.
#pragma once

#include "core/Profile.h"

#include <map>

namespace brook::rt {

struct ProfileData {
  struct Site {
    Activity::Kind kind;
    std::string name;
    std::string place; ///< "file:line", or empty.
    auto operator<=>(const Site &) const = default;
  };

  struct Total {
    std::size_t calls = 0;
    std::size_t bytes = 0;
    double seconds = 0;
    std::map<std::string, std::size_t> schedules; ///< How many calls ran in each way.
  };

  struct Span {
    const Site *site;
    std::size_t track;
    double start;
    double seconds;
    std::size_t bytes;
  };

  struct Build {
    std::string kernel;
    bool isCompiled;
    double start;
    double seconds;
  };

  struct MemoryLevel {
    double time;
    std::size_t bytes;
  };

  std::map<Site, Total> totals;
  /// How often each list of calls shared a launch, and each pair of neighbours had a reason not to.
  std::map<std::string, std::size_t> fusedCalls, boundaries;
  std::vector<Build> builds;
  std::size_t allocations = 0;
  std::size_t peakStreamMemory = 0;
  std::vector<std::string> tracks; ///< The devices' names.

  // These grow with every call, so they are kept only for a trace.
  std::vector<Span> spans;
  std::vector<MemoryLevel> memoryLevels;
};

std::string formatProfileTable(const ProfileData &data);

/// In the Trace Event format, which Perfetto opens.
std::string formatTrace(const ProfileData &data);

} // namespace brook::rt
