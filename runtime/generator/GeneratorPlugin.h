// The kernel generator of lib/, as libbrook sees it. It is a plug-in, loaded when a kernel first
// earns a better schedule than the plain one.
#pragma once

#include "Schedule/Schedule.h"
#include "core/Backend.h"

namespace brook::rt {

namespace schedule = brookc::schedule;

/// What the plug-in exports, as `brookGenerator`. Any thread may call these, and they may throw.
struct GeneratorPlugin {
  const char *version;
  schedule::Traits (*analyze)(std::string_view ir);
  std::string (*generate)(std::string_view ir, const schedule::Schedule &schedule, Api api,
                          bool contracts);
};

} // namespace brook::rt
