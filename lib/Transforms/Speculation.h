// The facts about a launch that would let a kernel count and subscript in ints, without clamps.
#pragma once

#include "Transforms/Cases.h"

namespace brookc::transforms {

/// Numbers the facts alike for every copy of an element function.
struct Speculation {
  explicit Speculation(ir::Function &element);

  struct SubscriptFacts {
    const Subscript *site;
    Polynomial value;
    unsigned isExact;
    std::optional<unsigned> isInRange;
    std::vector<Case> cases; ///< Simpler values, each in range where its facts hold.
  };
  /// A comparison that a boundary test makes has one outcome throughout the interior.
  struct Outcome {
    ir::Expr *comparison;
    unsigned fact;
    bool value;
  };
  /// A count that subscripts take apart with `/` and `%`, because it really runs over rows.
  struct Rows {
    Polynomial length;
    AtomId row, column;
  };
  struct LoopFacts {
    unsigned isExact;
    std::optional<Rows> rows;
    unsigned hasWholeRows = 0;
    std::vector<int> nest; ///< The steps for its rounds, or for its rows and their length.
  };

  WholeNumbers numbers;
  Guards guards;
  std::vector<LoopFacts> loops; ///< For each of `numbers.loops`.
  std::optional<Rows>
      positionRows; ///< If x is such a count, and no subscript follows another axis.
  int rowLengthStep = 0;
  std::vector<SubscriptFacts> subscripts;
  std::vector<Outcome> outcomes;
  std::size_t loopFacts = 0, likelyFacts = 0; ///< As in schedule::Traits.

private:
  std::optional<Rows> rowsOf(const Polynomial &count);
  void addNest(const Polynomial &trips, LoopFacts &facts);
  void addCases(SubscriptFacts &facts, CaseSplitter &splitter);
  void addOutcomes(const Comparison &comparison);
};

/// The tile within which gathers are worth sharing: columns, a group's width apart, and
/// neighbouring rows. It is 1 x 1 if neighbouring elements share no gathers.
std::array<unsigned, 2> sharingTile(const Speculation &speculation);

/// Loops of at most this many rounds are unrolled, so that their subscripts are constant offsets.
constexpr std::int64_t longestUnrolledLoop = 9;

} // namespace brookc::transforms
