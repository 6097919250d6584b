// Evaluates expressions as Numbers, given what the variables hold.
#pragma once

#include "IR/Effects.h"
#include "Transforms/Algebra.h"

#include <array>

namespace brookc::transforms {

using MaybeNumber = std::optional<Number>;
using Components = std::array<MaybeNumber, 4>;

/// The normal form of a condition: what it asks of a whole number.
struct Test {
  enum Kind { Positive, NonZero, Zero };
  Kind kind;
  Number number;
};

class NumberEvaluator {
public:
  using State = std::unordered_map<const ir::Variable *, Components>;

  explicit NumberEvaluator(Algebra &algebra) : algebra(algebra) {}

  State state;

  /// Gives the parameters of a kernel's element function their values in terms of the launch.
  void bindLaunch(const ir::Function &kernel);
  /// The number of elements of a gather or scatter along an axis, if that is a kernel's own.
  std::optional<Polynomial> extentOf(const ir::Expr &extent);

  Components evaluate(const ir::Expr &expr);
  std::optional<Test> testOf(const ir::Expr &condition);
  /// A number that is positive just where the condition is true.
  MaybeNumber marginOf(const ir::Expr &condition);
  /// `then` where `margin` is positive, and `otherwise` elsewhere.
  MaybeNumber choose(const MaybeNumber &margin, const MaybeNumber &then,
                     const MaybeNumber &otherwise);
  /// Follows a Declare, or the effects of an expression, on the state.
  void execute(const ir::Stmt &declaration);
  void execute(const ir::Expr &effect);

  /// `number`, with the premise that a scalar of `type` holds it exactly.
  MaybeNumber heldIn(MaybeNumber number, const ir::Type &type);
  /// `left + sign * right`, not yet held in any type.
  static MaybeNumber add(const MaybeNumber &left, const MaybeNumber &right, int sign = 1);

private:
  Components readConstant(const ir::Expr &place, int offset);
  Components readPosition(const ir::Variable &parameter);
  Components readIterator(ir::Variable &iterator);
  std::optional<Test> compare(const ir::Expr &comparison);
  Components call(const ir::Expr &call);
  MaybeNumber compute(const ir::Expr &expr, std::span<const MaybeNumber> operands);
  MaybeNumber computeBuiltin(const ir::Expr &call, std::span<const MaybeNumber> operands);
  MaybeNumber apply(StepKind kind, const MaybeNumber &left, const MaybeNumber &right);
  MaybeNumber truncatedQuotient(const MaybeNumber &left, const MaybeNumber &right);
  MaybeNumber divide(const MaybeNumber &left, const MaybeNumber &right);
  MaybeNumber roundDown(MaybeNumber number, bool truncates);

  Algebra &algebra;
  ir::VariableSet constants; ///< The kernel's struct constants that are never assigned.
  ir::VariableSet streams;   ///< Its gathers and scatters.
  unsigned callsLeft = 256;
};

} // namespace brookc::transforms
