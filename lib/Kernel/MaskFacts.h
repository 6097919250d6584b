// The abstract values of the mask analysis, and what each operation makes of them.
#pragma once

#include "IR/Expr.h"

#include <span>

namespace brookc::kernel {

/// What is visible of one component of a value. The default is nothing.
struct MaskFact {
  enum Kind {
    Unknown,
    Zero,
    Constant,  ///< Finite.
    Indicator, ///< Made from comparisons and constants, and so finite.
    Mask,      ///< Zero under some condition, and otherwise anything.
  };
  enum Sign { AnySign, NotNegative, Positive };

  Kind kind = Unknown;
  Sign sign = AnySign;
  bool canBeInfinite = false;
  bool isGuarded = false; ///< An `if` has tested that it is not zero.

  bool operator==(const MaskFact &) const = default;
  bool isMask() const { return kind == Indicator || kind == Mask; }
  bool canBeZero() const { return !isGuarded && sign != Positive && kind != Constant; }
  bool isFinite() const { return kind == Zero || kind == Constant || kind == Indicator; }
};

MaskFact factOfConstant(double value);

/// Either value, as a condition chooses.
MaskFact select(const MaskFact &a, const MaskFact &b);

/// Either value, where no condition chooses: a sum that starts at zero is no mask.
MaskFact merge(const MaskFact &a, const MaskFact &b);

MaskFact add(const MaskFact &a, const MaskFact &b);
MaskFact multiply(const MaskFact &a, const MaskFact &b);

/// One component of an operator or a built-in that works per component.
MaskFact factOfOperation(const ir::Expr &operation, std::span<const MaskFact> operands);

} // namespace brookc::kernel
