// Reuse analysis: which gathers the elements of a block have in common, or make in an order that
// memory does not favour.
#pragma once

#include "Transforms/CountedLoops.h"

#include <array>

namespace brookc::transforms {

/// Whether it reads a whole element of a gather.
bool isGather(const ir::Expr &expr);

/// What a gather may follow: an element's column and row, and the round of a loop.
enum Dimension : unsigned { Column, Row, Round };
constexpr std::array allDimensions{Column, Row, Round};
template <class T> using PerDimension = std::array<T, allDimensions.size()>;

/// A subscript, or a part of one, that is `base + offset` and small multiples of the dimensions.
struct AffineSubscript {
  PerDimension<std::int64_t> slope{};
  std::int64_t offset = 0;
  ir::Expr base = ir::makeInteger(0);
};

/// A gather that any thread could make for any element of its block, in any round.
struct ClosedGather {
  ir::Expr gather;              ///< Over the variables that stand for the dimensions.
  std::vector<ir::Expr *> uses; ///< Where the function makes it.
  bool isConditional = false;   ///< An element may branch around one of those.
  /// Roughly how far a step along each dimension moves it in memory.
  PerDimension<std::int64_t> stride{};
  /// The gather over Reuse::coordinates, which may be any integers. Each stands for one of
  /// `affine`: a subscript, or the `x + 1` of `min(x + 1, n - 1)`. The last is the densest in
  /// memory.
  ir::Expr pattern;
  std::vector<AffineSubscript> affine; ///< Empty if it has no such pattern.

  bool follows(Dimension dimension) const { return stride[dimension] != 0; }
  /// Whether neighbouring elements gather far apart, though it is dense along another dimension.
  bool isStrided() const;
  /// Whether the two are affine, and differ only in their offsets.
  bool isTranslationOf(const ClosedGather &other) const;
};

/// The gathers of a common loop that change from round to round, or those outside all loops.
struct Reuse {
  /// `origin` is the block's, which has the z and w of all its elements.
  Reuse(ir::Module &module, ir::Function &function, const Uniformity &uniformity,
        const ir::Expr &origin, const CanonicalLoop *loop);

  PerDimension<ir::Variable *> dimensions{};
  std::array<ir::Variable *, 4> coordinates{};
  std::vector<ClosedGather> gathers;
  /// Without a loop: how many statements of the function come before those that were searched.
  std::size_t prologue = 0;

  /// The gathers, in sets of translations of each other.
  std::vector<std::vector<const ClosedGather *>> translationSets() const;
};

} // namespace brookc::transforms
