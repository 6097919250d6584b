// Runs a group on one thread. Each vector of its instances has a stack of its own, and a barrier
// passes control to the next.
#pragma once

#include "brook/abi/cpu_entries.h"

#include <cstddef>
#include <functional>
#include <memory>

namespace brook::rt {

class FiberGroup : public abi::CpuGroup {
public:
  /// `frameBytes` is the most data that an instance keeps on its stack.
  FiberGroup(unsigned size, std::size_t frameBytes);
  ~FiberGroup();

  /// Calls `instance` for each number below `count`, which is at most the size, and returns when
  /// all are done. An instance that has finished counts as having reached every barrier. It must
  /// not throw.
  void run(unsigned count, const std::function<void(unsigned)> &instance);

private:
  class Scheduler;
  std::unique_ptr<Scheduler> scheduler;
};

/// Calls `work`, on a stack of its own if a thread's may be too small for `frameBytes`.
void callWithStack(std::size_t frameBytes, const std::function<void()> &work);

} // namespace brook::rt
