// Turns what the analysis of whole numbers assumed into the steps and facts of
// <brook/abi/guards.h>.
#pragma once

#include "Transforms/WholeNumbers.h"

namespace brookc::transforms {

/// Facts that are alike have one number.
class Guards {
public:
  explicit Guards(Algebra &algebra) : algebra(algebra) {}

  std::vector<schedule::RangeStep> steps;
  std::vector<schedule::Fact> facts;

  /// The step for the range of `number`, which gives nothing if a premise fails, or if an int could
  /// overflow while the terms are summed in the order of `termsOf`.
  int rangeOf(const Number &number);
  /// The step that reads an atom of the launch.
  int stepOf(AtomId atom);

  /// The fact that `number` is what the analysis says.
  unsigned isExact(const Number &number);
  /// The fact that it is also from `low` to `high`.
  unsigned isWithin(const Number &number, const Polynomial &low, const Polynomial &high);

  /// The ranges of the steps, if nothing is known of the launch but the `values` of some.
  std::vector<schedule::Range>
  ranges(std::span<const std::optional<std::int32_t>> values = {}) const;

private:
  int add(StepKind kind, std::int64_t a, int b = 0, int scalar = 0);
  int literal(std::int64_t value) { return add(StepKind::Literal, value); }
  int rangeOf(const Polynomial &value);
  unsigned addFact(schedule::Fact fact);

  Algebra &algebra;
  std::map<std::tuple<StepKind, int, int>, int> stepNumbers;
  std::map<std::array<int, 4>, unsigned> factNumbers;
};

/// The terms of `value`, the constant last, so that neighbouring subscripts share all the rest.
std::vector<std::pair<Polynomial::Monomial, std::int64_t>> termsOf(const Polynomial &value);

/// The most rounds of each loop that its function's own constants bound.
using TripBounds = std::unordered_map<const ir::Stmt *, std::uint64_t>;
TripBounds tripBoundsOf(WholeNumbers &numbers);
TripBounds tripBoundsOf(ir::Function &function);

} // namespace brookc::transforms
