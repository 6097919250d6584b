// Cuts a sequence of calls into launches, and finds the results that need not be stored.
#pragma once

#include "Schedule/Chain.h"
#include "window/Sequence.h"

namespace brook::rt {

using brookc::schedule::Chain;

/// Neighbouring calls that run as one.
struct Partition {
  unsigned first, end;
  /// The calls from here on, but for the reduction that ends them, are only evaluated. They stay in
  /// the window, in case the program wants their results. If there are none, it is `end`.
  unsigned deferred;
  bool isDead = false;    ///< It is one evaluated call, whose results nothing wants.
  Chain chain{};          ///< If there are several calls.
  std::string obstacle{}; ///< Why the next call is not among them, if there is one.
};

/// The partitions cover the sequence, in order.
std::vector<Partition> partition(const Sequence &sequence, const DeviceInfo &device);

} // namespace brook::rt
