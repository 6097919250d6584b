// Cuts a sequence of calls into launches.
#pragma once

#include "window/Dependences.h"

namespace brook::rt {

/// Neighbouring calls that run as one.
struct Partition {
  unsigned first, end;
  /// The calls from here on, but for a reduction that ends them, are only evaluated. They stay in
  /// the window, in case the program wants their results. If there are none, it is `end`.
  unsigned deferred;
  bool isDead = false;    ///< It is one evaluated call, whose results nothing wants.
  Chain chain{};          ///< If there are several calls.
  std::string obstacle{}; ///< Why the next call is not among them, if there is one.
  /// The chain's parameter that takes a deferred result to the reduction that comes next. A stream
  /// is made for that, so the program's own stays as it was.
  std::optional<unsigned> scratch{};
};

/// The partitions cover the sequence, in order.
std::vector<Partition> partition(const Sequence &sequence, const DeviceInfo &device);

} // namespace brook::rt
