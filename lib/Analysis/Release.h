// Finds the first Point on each path at which a stream's storage can go back to the pool.
#pragma once

#include "Analysis/FusionPlan.h"

namespace brookc::analysis {

struct Release {
  enum Kind {
    Contents, ///< The stream will be overwritten before it is read: abi::discard.
    Variable, ///< It is never used again: abi::release.
  };

  Kind kind;
  StreamId stream;
  unsigned point;
  std::set<StreamId> assumedNonEmpty{}; ///< To be tested first.
};

/// In source order. None stands inside a cluster, whose calls the runtime is still holding back.
std::vector<Release> planReleases(const Flow &flow, const Liveness &liveness,
                                  llvm::ArrayRef<Cluster> clusters);

} // namespace brookc::analysis
