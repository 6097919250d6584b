// Ends the use of a device before its driver goes away, at exit and in a forked child.
#pragma once

#include "core/Device.h"

namespace brook::rt {

/// Call this after the driver has started: exit handlers run in reverse order.
void shutDownWithProcess(Device &device);

} // namespace brook::rt
