// What a thread has said about its next calls: execution domains, and a fusion to expect.
#pragma once

#include "call/Call.h"

namespace brook::rt {

/// The restriction on this thread's next call of `kernel`, to fill in.
Restriction &pendingRestriction(const abi::KernelInfo &kernel);

bool hasPendingRestriction();

void expectFusion(const abi::Fusion &fusion);

/// Runs the call, or holds it back as part of a fusion.
void submit(const abi::KernelInfo &kernel, const abi::Argument *arguments);

/// Runs the calls that this thread holds back.
void flushHeldCalls();
/// Also runs those of other threads, if any involves `stream`. Whatever observes or changes a
/// stream calls this first.
void flushHeldCalls(const Handle &stream);
/// Runs the calls that any thread holds back.
void flushAllHeldCalls();

} // namespace brook::rt
