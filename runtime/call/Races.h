// --checked=races: rehearses a call on the CPU back end, and reports its first data race.
#pragma once

#include "call/Binding.h"

namespace brook::rt {

/// It comes before the launch, which changes the streams.
std::optional<Incident> reportRace(const Call &call, const Shape &launch, const BoundCall &bound);

} // namespace brook::rt
