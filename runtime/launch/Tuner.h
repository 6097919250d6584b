// Chooses among the layouts for one kernel and size class by timing launches that the program makes
// anyway, so that nothing runs twice. The winner is kept in the disk cache.
#pragma once

#include "core/Device.h"
#include "launch/Layouts.h"
#include "support/ForkSafety.h"

#include <deque>
#include <limits>

namespace brook::rt {

class Tuner {
public:
  /// `key` names the kernel and the size class.
  Tuner(Device &device, std::string key, std::vector<Layout> layouts);

  const std::vector<Layout> layouts;

  struct Advice {
    std::size_t leader;              ///< The fastest so far.
    std::vector<std::size_t> trials; ///< To run instead, and time, if their programs are ready.
  };
  /// Charges it with a launch. `work` is in any unit, and `estimate` is the plain kernel's seconds.
  Advice advise(double work, double estimate);
  /// Calls `launch`, and gives what that does.
  bool time(std::size_t layout, double work, const std::function<bool()> &launch);
  /// For a layout whose program cannot be built or launched.
  void disqualify(std::size_t layout);

private:
  struct Record {
    double best = std::numeric_limits<double>::infinity(); ///< Seconds for a unit of work.
    unsigned begun = 0, ended = 0;                         ///< Trials.
    bool isDisqualified = false;
  };
  struct Trial {
    std::size_t layout;
    double work;
    std::unique_ptr<Event> start, end;
  };

  std::string nameOf(std::size_t layout) const;
  void collect();
  unsigned trialsDue(const Record &record) const;

  Device &device;
  std::string key;

  ForkSafeMutex mutex;
  std::vector<Record> records;
  std::deque<Trial> pending;
  std::size_t leader = 0;
  bool isDecided = false;
  double latestWork = 1, totalWork = 0, totalEstimate = 0;
};

} // namespace brook::rt
