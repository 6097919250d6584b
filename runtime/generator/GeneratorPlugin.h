// The kernel generator of lib/, as libbrook sees it. It is a plug-in, which libbrook calls through
// CachedGenerator.h.
#pragma once

#include "Schedule/Chain.h"
#include "Schedule/Schedule.h"
#include "brook/abi/kernel_info.h"
#include "core/Backend.h"

namespace brook::rt {

namespace schedule = brookc::schedule;

/// What a translated file would hold of a fused kernel. With an Overlap there is no IR, as there is
/// no other schedule.
struct FusedText {
  std::string ir, opencl, cuda;
  std::vector<unsigned> offsets; ///< Of each parameter, in the argument block.
  unsigned argumentSize = 0;
};

/// What the plug-in exports, as `brookGenerator`. Any thread may call these, and they may throw.
struct GeneratorPlugin {
  const char *version;
  schedule::Traits (*analyze)(std::string_view ir);
  std::string (*generate)(std::string_view ir, const schedule::Schedule &schedule, Api api,
                          bool contracts);
  FusedText (*fuse)(const std::string &name, std::span<const std::string> irOfCalls,
                    const schedule::Chain &chain, bool contracts);
};

} // namespace brook::rt
