// Overlapped tiling: a group takes a tile through several stencils, with each result in shared
// memory. Every stencil spoils a ring of the tile, so neighbouring tiles overlap by a halo.
#pragma once

#include <array>
#include <compare>
#include <cstdint>

namespace brookc::schedule {

struct Overlap {
  static constexpr unsigned threads = 256;
  /// Up to here, floats hold a position and a half exactly, and ints a position in tiles' rows.
  static constexpr std::int32_t longestSide = 8'000'000;
  /// Instructions of one element. Computing the halo again costs a dearer kernel more than it
  /// saves.
  static constexpr unsigned dearestKernel = 150;
  static constexpr unsigned widestElement = 16;

  unsigned rank = 1;   ///< 1 or 2.
  unsigned widest = 4; ///< Bytes in the largest element that the threads hold.
  unsigned halo = 0;   ///< On each side, along each axis.

  /// A thread's elements: neighbouring rows, or with one axis, a group's width apart.
  unsigned run() const { return widest <= 4 ? 16 : widest <= 8 ? 8 : 4; }
  /// Threads along x.
  unsigned columns() const { return rank == 1 ? threads : widest <= 8 ? 64 : 32; }
  std::array<unsigned, 2> tile() const {
    return rank == 1 ? std::array{threads * run(), 1U}
                     : std::array{columns(), threads / columns() * run()};
  }
  /// Cells before the tile and after it, since those on its rim gather past it. Their results are
  /// lost.
  unsigned padding() const { return halo * (rank == 1 ? 1 : tile()[0] + 1); }
  unsigned cellsInTile() const { return tile()[0] * tile()[1] + 2 * padding(); }
  /// The part of the tile that is stored.
  std::array<unsigned, 2> core() const {
    return {tile()[0] - 2 * halo, rank == 1 ? 1 : tile()[1] - 2 * halo};
  }
  /// Whether about three quarters of the tile are stored.
  bool isWorthwhile() const {
    return widest <= widestElement && halo <= (rank == 1     ? 16
                                               : widest <= 4 ? 4
                                               : widest <= 8 ? 3
                                                             : 2);
  }

  auto operator<=>(const Overlap &) const = default;
};

} // namespace brookc::schedule
