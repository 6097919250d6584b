// Reuse analysis: which gathers the elements of a block have in common, or make in an order that
// memory does not favour.
#pragma once

#include "Transforms/CountedLoops.h"

#include <array>

namespace brookc::transforms {

/// What a gather may follow: an element's column and row, and the round of a loop.
enum Dimension : unsigned { Column, Row, Round };
constexpr std::array allDimensions{Column, Row, Round};
template <class T> using PerDimension = std::array<T, allDimensions.size()>;

/// A subscript that is `base + offset` and small multiples of the dimensions.
struct AffineSubscript {
  PerDimension<std::int64_t> slope{};
  std::int64_t offset = 0;
  ir::Expr base = ir::makeInteger(0);
};

/// A gather that any thread could make for any element of its block, in any round.
struct ClosedGather {
  ir::Expr gather;              ///< Over the variables that stand for the dimensions.
  std::vector<ir::Expr *> uses; ///< Where the function makes it.
  /// Roughly how far a step along each dimension moves it in memory.
  PerDimension<std::int64_t> stride{};
  std::vector<AffineSubscript> affine; ///< Empty unless all its subscripts are.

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
  std::vector<ClosedGather> gathers;
  /// Without a loop: how many statements of the function come before those that were searched.
  std::size_t prologue = 0;

  /// The gathers, in sets of translations of each other.
  std::vector<std::vector<const ClosedGather *>> translationSets() const;
};

} // namespace brookc::transforms
