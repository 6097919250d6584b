// What the atoms of polynomials stand for, and the premises under which a value equals one.
#pragma once

#include "IR/Module.h"
#include "Schedule/Intervals.h"
#include "Transforms/Polynomial.h"

#include <set>

namespace brookc::transforms {

using schedule::StepKind;

/// States that a polynomial stays from `low` to `high`.
struct Premise {
  Polynomial value;
  std::int64_t low = -INT32_MAX;
  std::int64_t high = INT32_MAX;

  auto operator<=>(const Premise &) const = default;
};

/// Numbers of premises, which the Algebra holds.
using Premises = std::set<unsigned>;

/// What an int or a float equals exactly, if the premises hold.
struct Number {
  Polynomial value;
  Premises premises;
  bool hasHalf = false;              ///< It is 0.5 more, as the centre of a texel is.
  std::optional<Polynomial> divisor; ///< It is a rounded quotient, of use only to `floor`.

  bool isWhole() const { return !hasHalf && !divisor; }
};

struct Atom {
  enum Kind {
    Launch,    ///< Reads the launch, as `step` does.
    Operation, ///< `step.kind` of `left` and `right`.
    Round,     ///< Counts a loop's rounds from 0. The `definition` is how many there are.
    Phi,       ///< What a variable holds when a round starts: the `definition`.
  };

  Kind kind = Launch;
  schedule::RangeStep step{};
  Polynomial left, right;
  unsigned depth = 0; ///< It is the same throughout any loop that is nested deeper.
  unsigned size = 1;  ///< Atoms in it, if operations are written out.
  /// Set at the end of the loop, unless nothing is known.
  std::optional<Number> definition;
  std::optional<ir::Expr> source; ///< Reads a constant or an extent, at the start of the function.
};

class Algebra {
public:
  std::deque<Atom> atoms;
  std::deque<Premise> premises;

  Polynomial launchValue(schedule::RangeStep step, std::optional<ir::Expr> source = std::nullopt);
  Polynomial position(unsigned axis);
  /// A quotient, remainder, minimum or maximum.
  Polynomial apply(StepKind kind, const Polynomial &left, const Polynomial &right);
  AtomId addLoopAtom(Atom::Kind kind, unsigned depth);

  /// Adds a premise to `number`. False if it can never hold, or `number` is too complex to follow.
  bool require(Number &number, Premise premise);

  /// `value` with each `a - a / b * b` written as `a % b`.
  Polynomial withRemainders(Polynomial value);
  /// `value / divisor`, if `value` is `a - a % divisor`.
  std::optional<Polynomial> exactQuotient(const Polynomial &value, const Polynomial &divisor);

  using Replacement = std::function<std::optional<Polynomial>(AtomId)>;
  /// Replaces the atoms of loops, also inside operations. Fails if `replace` does.
  std::optional<Polynomial> substitute(const Polynomial &value, const Replacement &replace);
  /// Replaces each Phi that has a definition.
  std::optional<Polynomial> expand(const Polynomial &value);
  /// `number` with no Phi left, and with the premises of all that it was derived from.
  std::optional<Number> resolve(const Number &number);

  /// Calls `visit` on each atom of `value`, and those inside its operations.
  void forEachAtom(const Polynomial &value, const std::function<void(AtomId)> &visit) const;
  unsigned depthOf(const Polynomial &value) const;
  /// A bit for each axis of the position that `value` depends on.
  unsigned axesOf(const Polynomial &value) const;
  bool isLaunchInvariant(const Polynomial &value) const {
    return !axesOf(value) && !depthOf(value);
  }

private:
  using Key = std::tuple<StepKind, Polynomial, Polynomial>;
  unsigned sizeOf(const Polynomial &value) const;
  Polynomial intern(const Key &key, Atom atom);

  std::map<Key, AtomId> atomNumbers;
  std::map<Premise, unsigned> premiseNumbers;
};

} // namespace brookc::transforms
