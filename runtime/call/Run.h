// Takes a call from its arguments to its results.
#pragma once

#include "call/Geometry.h"
#include "call/Signature.h"

namespace brook::rt {

/// What is known of a call whose arguments are right, whatever its streams hold.
struct CheckedCall {
  const Signature *signature = nullptr;
  Placement placement;
  Geometry geometry;
};

/// Nothing if the call is wrong, which `run` will report, or has no elements.
std::optional<CheckedCall> checkQuietly(const Call &call);

void warnOfFloatIndex(const Call &call, const CheckedCall &checked);

/// Throws if the call cannot be queued. If nothing was launched, no stream's contents have changed.
void runOrThrow(const Call &call, const CheckedCall &checked);

/// A failure is reported, and spoils every stream that the call should have written.
void run(const Call &call);
void run(const Call &call, const CheckedCall &checked);

/// Spoils those streams.
void failOutputs(const Call &call, const Incident &incident);

} // namespace brook::rt
