// Takes a call from its arguments to its results.
#pragma once

#include "call/Call.h"

namespace brook::rt {

/// Throws if the call cannot be queued, and then has changed no stream's contents.
void runOrThrow(const Call &call);

/// A failure is reported, and spoils every stream that the call should have written.
void run(const Call &call);

} // namespace brook::rt
