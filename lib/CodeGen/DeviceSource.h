// From the IR in a translated file to the whole text of a device program.
#pragma once

#include "CodeGen/Dialect.h"
#include "Schedule/Schedule.h"
#include "Transforms/Options.h"

namespace brookc::codegen {

/// `kernel` is what transforms::serialize gave. Of the options, those of lowering no longer matter.
std::string deviceSource(std::string_view kernel, const schedule::Schedule &schedule,
                         const Dialect &dialect, transforms::Options options);

} // namespace brookc::codegen
