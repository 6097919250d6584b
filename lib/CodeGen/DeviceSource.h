// From the IR in a translated file to the whole text of a device program.
#pragma once

#include "CodeGen/Dialect.h"
#include "Schedule/Chain.h"
#include "Schedule/Schedule.h"
#include "Transforms/Options.h"

#include <span>

namespace brookc::codegen {

/// `kernel` is what transforms::serialize gave. Of the options, those of lowering no longer matter.
std::string deviceSource(std::string_view kernel, const schedule::Schedule &schedule,
                         const Dialect &dialect, transforms::Options options);

/// The same for a chain that has an Overlap, with one of `kernels` for each call.
std::string overlappedSource(std::string_view name, std::span<const std::string_view> kernels,
                             const schedule::Chain &chain, std::size_t argumentLimit,
                             const Dialect &dialect, transforms::Options options);

} // namespace brookc::codegen
