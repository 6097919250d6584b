#include "Transforms/SharedTiles.h"

namespace brookc::transforms {
namespace {

using namespace ir;
using Extents = PerDimension<std::int64_t>;

/// Anything larger fits in no device's shared memory.
constexpr std::int64_t mostCells = 1 << 20;

SharedTile tileOf(const ClosedGather &gather, const Extents &extents) {
  SharedTile tile{{&gather}};
  auto order = allDimensions;
  std::ranges::sort(order, {}, [&](Dimension d) { return std::pair(gather.stride[d], d); });
  for (const Dimension d : order) {
    if (!gather.follows(d))
      continue;
    SharedTile::Axis &axis = tile.axes.emplace_back();
    axis.slope[d] = 1;
    axis.extent = extents[d];
  }
  return tile;
}

SharedTile windowOf(const std::vector<const ClosedGather *> &gathers, const Extents &extents) {
  SharedTile window{gathers, true};
  for (std::size_t subscript = gathers.front()->affine.size(); subscript-- > 0;) {
    const auto offsetOf = [&](const ClosedGather *one) { return one->affine[subscript].offset; };
    auto [least, most] = std::ranges::minmax(gathers | std::views::transform(offsetOf));
    const Extents &slope = gathers.front()->affine[subscript].slope;
    for (const Dimension d : allDimensions)
      (slope[d] < 0 ? least : most) += slope[d] * (extents[d] - 1);
    window.axes.push_back({slope, least, most - least + 1});
  }
  return window;
}

/// A thread reads 16 bytes at once if its own neighbouring elements are neighbours in the tile.
/// Rows are an odd number of such words apart, which spreads a column over the banks.
void layOut(SharedTile &tile, const schedule::Schedule &schedule) {
  std::vector<SharedTile::Axis *> order;
  order.reserve(tile.axes.size());
  for (SharedTile::Axis &axis : tile.axes)
    order.push_back(&axis);
  const bool followsColumn = tile.gathers.front()->follows(Column);
  if (!tile.isWindow && (followsColumn ? schedule.run : schedule.down) > 1)
    std::ranges::sort(order, {}, [&](const SharedTile::Axis *axis) {
      return std::pair(axis->slope[followsColumn ? Column : Row] == 0, axis);
    });

  const unsigned word = std::max(16 / sharedSize(tile.type()), 1U);
  std::int64_t size = 1;
  for (SharedTile::Axis *axis : order) {
    axis->pitch = size;
    size = std::min(size * axis->extent, mostCells);
    if (axis == order.front())
      size = (alignUp(size, word) / word | 1) * word;
  }
  tile.size = size;
}

} // namespace

std::int64_t SharedTile::cells() const {
  std::int64_t product = 1;
  for (const Axis &axis : axes)
    product = std::min(product * axis.extent, mostCells);
  return product;
}

Expr SharedTile::offsetOf(const ClosedGather &gather, const PerDimension<Expr> &place) const {
  Expr offset = makeInteger(0);
  for (const Dimension d : allDimensions) {
    std::int64_t factor = 0;
    for (const Axis &axis : axes)
      factor += axis.slope[d] * axis.pitch;
    offset = offset + factor * place[d];
  }
  std::int64_t constant = 0;
  if (isWindow)
    for (auto [i, axis] : enumerate(axes))
      constant += (gather.affine[axes.size() - 1 - i].offset - axis.least) * axis.pitch;
  return offset + constant;
}

std::vector<SharedTile> sharedTilesFor(const Reuse &reuse, const schedule::Schedule &schedule,
                                       unsigned rounds) {
  const Extents extents{schedule.block()[0], schedule.block()[1], rounds};
  std::vector<SharedTile> tiles;
  for (const std::vector<const ClosedGather *> &set : reuse.translationSets()) {
    const ClosedGather &first = *set.front();
    const bool followsPosition = first.follows(Column) || first.follows(Row);
    if (!followsPosition && !first.follows(Round))
      continue;
    const std::int64_t separateCells = std::ssize(set) * tileOf(first, extents).cells();
    if (followsPosition && !first.affine.empty()) {
      if (SharedTile window = windowOf(set, extents); 2 * window.cells() <= separateCells) {
        tiles.push_back(std::move(window));
        continue;
      }
    }
    const auto isRepeatedAlong = [&](Dimension d) { return !first.follows(d) && extents[d] > 1; };
    if (first.isStrided() ||
        (first.follows(Round) && (isRepeatedAlong(Column) || isRepeatedAlong(Row))))
      for (const ClosedGather *gather : set)
        tiles.push_back(tileOf(*gather, extents));
  }
  for (SharedTile &tile : tiles)
    layOut(tile, schedule);
  return tiles;
}

std::int64_t bytesOf(std::span<const SharedTile> tiles) {
  std::int64_t bytes = 0;
  for (const SharedTile &tile : tiles)
    bytes += alignUp(std::uint64_t{tile.size} * sharedSize(tile.type()), 16);
  return bytes;
}

} // namespace brookc::transforms
