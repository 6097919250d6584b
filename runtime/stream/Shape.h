// The arithmetic of shapes and views. Axes are x first, and an unused axis has extent 1.
#pragma once

#include "brook/abi/stream.h"
#include "launch/Launch.h"

#include <algorithm>
#include <string>

namespace brook::rt {

constexpr std::int64_t maxExtent = INT32_MAX;

struct Shape {
  unsigned rank = 1;
  Extents extent{1, 1, 1, 1};

  /// Every call compares several, and std::array would call memcmp for each.
  bool operator==(const Shape &other) const {
    return rank == other.rank &&
           std::ranges::equal(extent, other.extent, [](int a, int b) { return a == b; });
  }
};

inline bool isEmpty(const Extents &e) { return !e[0] || !e[1] || !e[2] || !e[3]; }

inline std::int64_t elementCount(const Extents &e) {
  return std::int64_t(std::uint64_t(e[0]) * e[1] * e[2] * e[3]);
}

/// Throws unless the rank, each extent and the size in bytes are all in range.
Shape checkedShape(const abi::Shape &declared, unsigned elementSize);

/// As it would be declared: "<H, W>".
std::string describe(const Shape &shape);
/// The element with that row-major index, as it would be subscripted: "[y][x]".
std::string describePosition(const Shape &shape, std::int64_t index);

bool isPacked(const View &view);

/// The same elements along slower axes, so <N> shifted by 1 is <N, 1>. The axes that this pushes
/// out must have extent 1.
View shiftedToSlowerAxes(const View &view, unsigned by);

} // namespace brook::rt
