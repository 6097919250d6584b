// Linear function test replacement: `for (i = 0; i < 50; i++)` comes to test `i != 50`.
//
// NVVM (CUDA 13.0, and driver 580's OpenCL) makes the first an unsigned comparison, and may then
// move it to another counter. If that one starts below zero, the loop ends after one round.

#include "IR/Builder.h"
#include "Transforms/Guards.h"
#include "Transforms/Jumps.h"
#include "Transforms/Passes.h"

namespace brookc::transforms {

using namespace ir;

void replaceLoopTests(Function &function, const PassContext &context) {
  if (!context.options.avoidPtxasFlaws || !hasLoop(function))
    return;
  WholeNumbers numbers(function, /*isKernel=*/false);
  const TripBounds bounded = tripBoundsOf(numbers);
  for (const CountedLoop &loop : numbers.loops) {
    Expr &test = *loop.test;
    if (!loop.lastDifference || !bounded.contains(loop.loop) || !test[0].type.isInteger())
      continue;
    Expr end = test[1] + *loop.lastDifference;
    if (*loop.lastDifference != 0)
      end.cannotOverflow = false; // The right operand may be the counter.
    test = test[0] != std::move(end);
  }
}

} // namespace brookc::transforms
