// The process's worker threads, for CPU kernels and large copies. They start on first need, and
// again in a forked child. OpenMP would not survive fork or dlclose.
#pragma once

#include <cstddef>

namespace brook::rt {

/// BRT_THREADS, or else the processors that the affinity mask and the cgroup's quota allow.
unsigned threadCount();

using RangeFunction = void (*)(const void *context, std::size_t begin, std::size_t end);
void runInParallel(std::size_t count, RangeFunction function, const void *context);

/// Calls `body(begin, end)` on ranges that together cover [0, count), on this thread and the
/// workers, and returns when all are done. Callers take turns. `body` must not throw, nor call
/// this.
template <typename Body> void parallelFor(std::size_t count, const Body &body) {
  if (count == 1)
    body(std::size_t{0}, count);
  else if (count > 1)
    runInParallel(
        count,
        [](const void *context, std::size_t begin, std::size_t end) {
          (*static_cast<const Body *>(context))(begin, end);
        },
        &body);
}

} // namespace brook::rt
