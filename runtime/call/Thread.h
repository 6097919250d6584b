// What a thread has said about its next calls: execution domains, and a group to fuse.
#pragma once

#include "call/Call.h"

namespace brook::rt {

/// The restriction on this thread's next call of `kernel`, to fill in.
Restriction &pendingRestriction(const abi::KernelInfo &kernel);

bool hasPendingRestriction();

void beginGroup(const abi::Fusion &fusion);

/// Runs the call, or holds it back as part of a group.
void submit(const abi::KernelInfo &kernel, const abi::Argument *arguments);

/// Runs the calls that are held back. Whatever could observe a stream calls this first.
void settle();

} // namespace brook::rt
