// Chooses the boxes of gathered elements that a block keeps in shared memory, and lays them out.
#pragma once

#include "Schedule/Schedule.h"
#include "Transforms/Reuse.h"

namespace brookc::transforms {

/// A tile for one gather has an axis for each dimension that the gather follows, whatever its
/// subscripts are. A window serves affine gathers that overlap, and has the stream's own axes.
struct SharedTile {
  struct Axis {
    /// An element's cell is `slope` times its place in the block and chunk, plus an offset.
    PerDimension<std::int64_t> slope{};
    std::int64_t least = 0; ///< Of those values: cell 0.
    std::int64_t extent = 1;
    unsigned pitch = 0; ///< Elements between neighbouring cells in shared memory.
  };

  std::vector<const ClosedGather *> gathers;
  bool isWindow = false;
  std::vector<Axis> axes; ///< The fastest in the stream comes first.
  unsigned size = 0;      ///< Elements in shared memory, with padding.

  const ir::Type &type() const { return gathers.front()->gather.type; }
  std::int64_t cells() const;
  /// Where a gather's value is, for an element and a round at `place` in the block and chunk.
  ir::Expr offsetOf(const ClosedGather &gather, const PerDimension<ir::Expr> &place) const;
};

/// For chunks of so many `rounds`. Gathers that would gain nothing get no tile.
std::vector<SharedTile> sharedTilesFor(const Reuse &reuse, const schedule::Schedule &schedule,
                                       unsigned rounds);

std::int64_t bytesOf(std::span<const SharedTile> tiles);

} // namespace brookc::transforms
