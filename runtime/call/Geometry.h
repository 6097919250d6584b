// Which positions a call runs, and how streams of other shapes line up with them.
#pragma once

#include "call/Call.h"

namespace brook::rt {

struct Geometry {
  Shape shape;
  Extents begin{};
  Extents end{1, 1, 1, 1};

  bool isEmpty() const {
    return begin[0] >= end[0] || begin[1] >= end[1] || begin[2] >= end[2] || begin[3] >= end[3];
  }
  bool runsAllOf(const Extents &extent) const { return begin == Extents() && end == extent; }
};

Geometry planGeometry(const Call &call);

/// Whether the stream can be bound as it is: with no error, no warning and no copy.
bool linesUp(const abi::Parameter &parameter, const Shape &given, const Shape &launch);

/// Ranks may differ only by extents of 1, and these throw if they differ by more. The result is
/// how many fast axes the launch has that the input lacks; if negative, the other way round.
int alignInput(const abi::Parameter &parameter, const Shape &input, const Shape &launch);
void checkOutputRank(const abi::Parameter &parameter, const Shape &output, const Shape &launch);

/// The number of axes that a reduction's target is shifted by, to fold rows instead of columns.
/// Throws if it divides the input neither way.
unsigned alignTarget(const abi::Parameter &parameter, const Shape &target, const Shape &input);

} // namespace brook::rt
