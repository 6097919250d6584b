// Keeps CUDA events for reuse. Creating or destroying one takes a lock of the driver's, for which
// the threads of a large transfer would queue.
#pragma once

#include "core/Backend.h"
#include "cuda/CudaApi.h"

#include <mutex>
#include <vector>

namespace brook::rt {

/// Events are created in the current context, and last as long as it does.
class EventPool {
public:
  explicit EventPool(const CudaApi &api) : api(api) {}

  CUresult take(CUevent &event, Timing timing) {
    if (const std::lock_guard lock(mutex); !idle(timing).empty()) {
      event = idle(timing).back();
      idle(timing).pop_back();
      return CUDA_SUCCESS;
    }
    return api.cuEventCreate(&event,
                             timing == Timing::Timed ? CU_EVENT_DEFAULT : CU_EVENT_DISABLE_TIMING);
  }

  /// The queue need not have reached it, as its next record replaces the last.
  void give(CUevent event, Timing timing) {
    const std::lock_guard lock(mutex);
    idle(timing).push_back(event);
  }

private:
  std::vector<CUevent> &idle(Timing timing) { return timing == Timing::Timed ? timed : untimed; }

  const CudaApi &api;
  std::mutex mutex;
  std::vector<CUevent> timed, untimed;
};

} // namespace brook::rt
