// Where a thread's calls enter the runtime, with what it has said about them: execution domains,
// and brookc's hints. This decides whether a call runs at once or waits in its device's window.
#pragma once

#include "call/Call.h"

namespace brook::rt {

/// The restriction on this thread's next call of `kernel`, to fill in.
Restriction &pendingRestriction(const abi::KernelInfo &kernel);

void expectCalls(std::span<const abi::ExpectedCall> calls);
void submit(const abi::KernelInfo &kernel, const abi::Argument *arguments);
/// See abi::discard.
void discardContents(const Handle &stream);

/// Runs the calls that wait on the stream's device. Whatever observes or changes a stream calls
/// this first.
void flushHeldCalls(const Handle &stream);
/// Runs those of every device.
void flushAllHeldCalls();

} // namespace brook::rt
