// Chooses the runs of kernel calls that one launch will stand for, and says why in remarks.
//
// The runtime tests shapes and aliasing before it launches a fused kernel, so a wrong guess about
// those costs only time. What it must take on trust is which streams are dead.
#pragma once

#include "Analysis/Liveness.h"
#include "Transforms/Fuse.h"

namespace brookc::analysis {

struct Cluster {
  unsigned first = 0, last = 0; ///< Calls of the Flow.
  transforms::Chain chain;
  std::set<StreamId> assumedNonEmpty; ///< To be tested first. The runtime tests the arguments.
};

std::vector<Cluster> planFusion(const Flow &flow, const Liveness &liveness,
                                const transforms::Options &options, Diagnostics &diagnostics);

} // namespace brookc::analysis
