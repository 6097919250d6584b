// What a kernel's faster code assumes of a launch, as data that the host tests.
//
// The steps are a straight-line program in interval arithmetic. Each gives a range of ints, or
// nothing if a value is not a whole number, might overflow, or depends on a step that gave nothing.
#ifndef BROOK_ABI_GUARDS_H
#define BROOK_ABI_GUARDS_H

#pragma pack(push)
#pragma pack()

namespace brook {
namespace abi {

/// Unless it says otherwise, `a` and `b` are the numbers of earlier steps.
enum class StepKind : int {
  Literal,  ///< The number `a`.
  Constant, ///< The `scalar` at byte `b` of parameter `a`'s value, or of an iterator's bounds.
  Extent,   ///< Of parameter `a`, along axis `b`.
  Shape,    ///< The launch's extent along axis `a`.
  Position, ///< The positions that run, along axis `a`.
  Add,
  Multiply,
  Quotient,  ///< Nothing unless a >= 0 and b > 0.
  Remainder, ///< Likewise.
  Minimum,
  Maximum,
  Hull,     ///< From the least of `a` to the greatest of `b`.
  Between,  ///< From the greatest of `a` to the least of `b`, if that is not empty.
  Within,   ///< `a`, if it is within `b`.
  Provided, ///< `a`, if `b` gave a range.

  SignedQuotient, ///< Rounded towards zero. Nothing unless b > 0.
};

struct RangeStep {
  StepKind kind;
  int a;
  int b;
  int scalar; ///< An abi::Scalar.
};

/// States that `scale * position[axis] + offset` is within `bounds`. All but `axis` are steps.
struct Fact {
  int axis;
  int scale;
  int offset;
  int bounds;
};

struct Guards {
  unsigned stepCount;
  const RangeStep *steps;
  unsigned factCount;
  const Fact *facts;
};

} // namespace abi
} // namespace brook

#pragma pack(pop)
#endif
