// Guesses what one element costs, which tells libbrook how to spread elements over threads.
#pragma once

#include "IR/Module.h"
#include "Schedule/Schedule.h"

namespace brookc::transforms {

/// Stands for a loop whose bounds are not constants, and for anything dearer.
constexpr std::uint64_t unboundedCost = 1 << 20;

/// Roughly the GPU instructions that one call of a sequenced function runs.
std::uint64_t estimateCost(ir::Function &function);
/// The same for a statement, without what it calls.
std::uint64_t estimateCost(const ir::Stmt &stmt);

/// The cost of a function in parts, for a launch to add up. `trips` has each counted loop's step.
std::vector<schedule::NestCost>
estimateNestCosts(ir::Function &function, const std::unordered_map<const ir::Stmt *, int> &trips);

} // namespace brookc::transforms
