// Makes faster copies of a lowered kernel's element function, and says what they depend on.
#pragma once

#include "Schedule/Schedule.h"
#include "Transforms/Lower.h"
#include "Transforms/Passes.h"

namespace brookc::transforms {

/// A copy of `element` in the form for which facts are numbered.
ir::Function &normalize(ir::Module &module, const ir::Function &element);

/// Analyses a kernel once, for all its launches.
schedule::Traits analyze(const LoweredKernel &kernel);

/// A copy of `element` that is right wherever the assumptions hold. It may have more parameters.
ir::Function &optimize(ir::Module &module, const ir::Function &element,
                       const Assumptions &assumptions, const Options &options);

/// How many rows the CPU should take at once, so that they share an optimised function's loops.
unsigned rowsToJam(ir::Function &optimized, const schedule::Traits &traits);

/// Makes an optimised function work with the other threads of its group, as the skeleton needs.
void cooperate(ir::Module &module, ir::Function &optimized, const schedule::Schedule &schedule,
               const Options &options);

/// A copy of an optimised function that computes `lanes` elements. Each parameter that differs
/// among them is an Array.
ir::Function &tile(ir::Module &module, const ir::Function &element, unsigned lanes,
                   const Options &options);

} // namespace brookc::transforms
