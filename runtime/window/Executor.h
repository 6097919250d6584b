// Runs a window's calls by the plan for their sequence. Plans and fused kernels are kept, so a loop
// pays for a look-up.
#pragma once

#include "window/FusedKernel.h"
#include "window/Plan.h"

#include <map>
#include <unordered_map>

namespace brook::rt {

/// It has no lock.
class Executor {
public:
  explicit Executor(Device &device) : device(device) {}

  /// Runs at least the launches that start among the first `count` calls, and clears the calls that
  /// are then done with. Failures are reported, and recorded on the streams.
  void run(std::span<HeldCall> calls, std::size_t count);

private:
  struct Launch : Partition {
    FusedKernel *fused = nullptr;
  };
  using Plan = std::vector<Launch>;

  /// Null if the sequence is new, and planning has used up its budget.
  const Plan *planFor(const Sequence &sequence);
  void runFused(const Launch &launch, std::span<HeldCall> window);

  Device &device;
  SequenceReader reader;
  /// A site defers until that has failed it, more often than it has served.
  SiteCounters deferrals{1, 8};
  std::unordered_map<Sequence, Plan, Sequence::Hash> plans;
  const std::pair<const Sequence, Plan> *latest = nullptr; ///< That was found again.
  std::map<std::pair<std::vector<const Signature *>, Chain>, FusedKernel> kernels;
  std::size_t definedKernels = 0;
  double planningDebt = 0; ///< Estimated seconds, less the share that the calls have earned.
};

} // namespace brook::rt
