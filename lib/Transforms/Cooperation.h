// Tells the planners what a group of threads could gain from stage-gathers and spread-rounds.
#pragma once

#include "Transforms/Passes.h"

namespace brookc::transforms {

/// Nothing if there is no gain. It changes the function, which must be an optimised one.
std::optional<schedule::Cooperation> analyzeCooperation(ir::Function &optimized,
                                                        const PassContext &context);

} // namespace brookc::transforms
