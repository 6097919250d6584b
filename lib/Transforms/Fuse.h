// Joins a chain of kernels into one, so that what a call hands to the next stays in a register.
//
// The result calls each kernel's element function in turn. Every intermediate is a variable of its
// stream's type, so it is rounded as a store would round it, and no fused multiply-add crosses it.
#pragma once

#include "Schedule/Chain.h"
#include "Transforms/Lower.h"

namespace brookc::transforms {

/// Completes "it ...", or is empty if the checked `kernel` can be part of a chain.
std::string_view obstacleToFusion(const ir::Function &kernel, const Options &options);

/// Whether a stream holds less than a variable of this type does, as with `fixed`. Such a stream
/// cannot be an intermediate.
bool roundsWhenStored(const ir::Type &type);

/// Those of the chain's kernel. A reduction's stay its combining function's, and are renumbered.
std::vector<ir::Variable *> parametersOf(std::span<const LoweredKernel> kernels,
                                         const schedule::Chain &chain, ir::Module &module);

/// Adds the chain's kernel to `module`. There is one of `kernels` for each call, and they serve for
/// nothing else afterwards.
LoweredKernel fuse(std::string name, std::span<const LoweredKernel> kernels,
                   const schedule::Chain &chain, ir::Module &module);

} // namespace brookc::transforms
