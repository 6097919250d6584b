// Schedules a reduction as passes that each fold its innermost axes, on any back end.
//
// A target element stands for a block of the input. Row-major order within a block is kept by
// folding along x first, then y, and so on. Axes that are neighbours in memory are joined, so the
// schedule is the same for <H, W> to a scalar as for <H * W>.
#pragma once

#include "launch/Footprint.h"

namespace brook::rt {

/// The operands that a pass starts from, as an array [stretches][rows][columns][run]. The run must
/// be folded before the rows, or with them.
struct FoldShape {
  std::int64_t run, columns, rows, stretches;

  std::int64_t total() const { return run * columns * rows * stretches; }
};

class Reduction {
public:
  Reduction(const Footprint &footprint, const View &target);

  unsigned operandSize() const { return size; }
  FoldShape shape() const;
  /// The results of the last pass. Null in the first, whose operands come from the element code.
  Memory source() const { return partials.memory(); }

  /// Declares what this pass leaves of the run and the rows, and gives the place for its results.
  Memory leave(std::int64_t run, std::int64_t rows);
  /// Ends a pass, and says whether another is needed.
  bool advance();

private:
  /// Along an axis, `kept` blocks of `folded` operands.
  struct Axis {
    std::int64_t folded = 1, kept = 1;
  };

  void joinAxes();
  bool isFolded() const;

  Device &device;
  const View &target;
  unsigned size = 0;
  std::array<Axis, 4> axes;
  Buffer partials, results;
};

} // namespace brook::rt
