// The generator's functions, memoised in a device's part of the disk cache. Each takes as long as
// hundreds of launches, and the cache finds a program by its source. The plug-in is loaded at the
// first miss. Any thread may call these, and they may throw.
#pragma once

#include "core/Device.h"
#include "generator/GeneratorPlugin.h"

namespace brook::rt {

schedule::Traits analyzeKernel(const Device &device, std::string_view ir);
std::string generateVariant(const Device &device, std::string_view ir,
                            const schedule::Schedule &schedule, Api api, bool contracts);
FusedText fuseKernels(const Device &device, const std::string &name,
                      const std::vector<std::string> &irOfCalls, const schedule::Chain &chain,
                      bool contracts);

} // namespace brook::rt
