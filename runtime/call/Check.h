// Refuses a call for its arguments or its device, before anything is allocated or built.
#pragma once

#include "call/Call.h"
#include "call/Signature.h"

namespace brook::rt {

/// Checks each argument's type, that no two outputs overlap, and that all streams are on
/// one device. Returns the placement of the first stream, or else this thread's.
Placement checkArguments(const Call &call, const Signature &signature);

/// Checks that nothing the kernel reads has failed or been discarded.
void checkContents(const Call &call);

void checkCapabilities(const abi::KernelInfo &kernel, const DeviceInfo &device);

} // namespace brook::rt
