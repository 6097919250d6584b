// Solves a "may" problem over a Flow: a bit is set at an event if it is set along any path there.
#pragma once

#include "Analysis/Flow.h"

#include "llvm/ADT/BitVector.h"
#include "llvm/ADT/STLFunctionalExtras.h"

#include <functional>

namespace brookc::analysis {

enum class Direction { Forward, Backward };

struct Problem {
  Direction direction;
  unsigned bitCount;
  std::function<void(const Event &, llvm::BitVector &)> step;
};

/// Calls `visit` on each event that the function can reach, with the bits that arrive at it: those
/// before it in a forward problem, and those after it in a backward one. Returns the bits with
/// which the problem leaves the function.
llvm::BitVector solve(const Flow &flow, const Problem &problem,
                      llvm::function_ref<void(const Event &, const llvm::BitVector &)> visit);

} // namespace brookc::analysis
