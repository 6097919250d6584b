// Runs builds, and other work that a later call would have to do, on threads that last only while
// there is some.
#pragma once

#include "core/Device.h"

namespace brook::rt {

enum class Urgency { Needed, Speculative };

/// Exit waits for a job that has begun, and drops the rest. So a call that needs the result must be
/// ready to do the work itself, and it is that call which reports a failure: what `job` throws is
/// dropped. A job must not refer to a library's KernelInfo, as that may be unloaded.
void runInBackground(Device &device, Urgency urgency, std::function<void()> job);

} // namespace brook::rt
