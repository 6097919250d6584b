// The generator's functions, memoised in a device's part of the disk cache. Each takes as long as
// hundreds of launches, and the cache finds a program by its source. The plug-in is loaded at the
// first miss. Any thread may call these, and they may throw.
#pragma once

#include "core/Device.h"
#include "generator/GeneratorPlugin.h"

namespace brook::rt {

/// Only with GiveUp can there be no result.
enum class OnMiss { Generate, GiveUp };

std::optional<schedule::Traits> analyzeKernel(const Device &device, OnMiss onMiss,
                                              std::string_view ir);
std::optional<std::string> generateVariant(const Device &device, OnMiss onMiss, std::string_view ir,
                                           const schedule::Schedule &schedule, Api api,
                                           bool contracts);
std::optional<FusedText> fuseKernels(const Device &device, OnMiss onMiss, const std::string &name,
                                     const std::vector<std::string> &irOfCalls,
                                     const schedule::Chain &chain, bool contracts);

} // namespace brook::rt
