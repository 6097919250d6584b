// Finds the runs of kernel calls that libbrook should fuse at first sight, and says why in remarks.
//
// libbrook decides from the real shapes and streams, so a wrong guess about those costs only time.
// What it must take on trust is which streams are dead.
#pragma once

#include "Analysis/Liveness.h"
#include "Transforms/Options.h"

namespace brookc::analysis {

struct Cluster {
  unsigned first = 0, last = 0;           ///< Calls of the Flow.
  std::vector<std::uint64_t> deadOutputs; ///< For each call, as in abi::ExpectedCall.
  std::set<StreamId> assumedNonEmpty;     ///< To be tested first. The runtime tests the arguments.
};

std::vector<Cluster> planFusion(const Flow &flow, const Liveness &liveness,
                                const transforms::Options &options, Diagnostics &diagnostics);

} // namespace brookc::analysis
