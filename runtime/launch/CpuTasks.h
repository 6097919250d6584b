// Shares a launch out among the CPU back end's threads, when it is large enough to pay for that.
#pragma once

#include "launch/CpuLoops.h"

namespace brook::rt {

/// Calls `task` for each number below `count`, and waits. One task runs on the calling thread.
void forEachTask(Device &device, std::int64_t count, const std::function<void(std::int64_t)> &task);

/// The most data that one of its loops keeps on the stack.
std::size_t frameBytes(const Footprint &footprint);

/// Calls `range` on ranges that together cover `units`, each of about `unitSize` elements. Results
/// must not depend on where the ranges meet.
void forEachRange(const Footprint &footprint, std::int64_t units, std::int64_t unitSize,
                  const std::function<void(std::int64_t begin, std::int64_t end)> &range);

} // namespace brook::rt
