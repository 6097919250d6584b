// Finds the gathers that stay near the position, and lets them read a tile of shared memory
// instead.
//
// All of this is for launches of at most two axes, of up to Overlap::longestSide, in which no input
// is resized. It holds whatever the constants are, so there is nothing to test at a launch.
#pragma once

#include "Transforms/Lower.h"

#include <map>

namespace brookc::transforms {

/// By argument: how far from the position, on any axis, a gather's subscripts can be. A gather for
/// which that is not known has no entry.
std::map<unsigned, unsigned> findReaches(ir::Module &module, const ir::Function &element);

/// A copy of `element` that subscripts in ints. Each gather in `tiles` becomes a shared Array of
/// that type, which keeps its argument, and has element [y][x] at `origin + y * pitch + x`. The
/// `origin` is a new parameter.
ir::Function &gatherFromTiles(ir::Module &module, const ir::Function &element,
                              const std::map<unsigned, ir::Type> &tiles, unsigned pitch,
                              const Options &options);

} // namespace brookc::transforms
