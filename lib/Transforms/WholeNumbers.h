// Finds the whole numbers in a sequenced function, whether ints or floats hold them.
//
// Old Brook counts and subscripts in floats, often in vectors. This analysis gives each loop's trip
// count, each subscript and each comparison as a polynomial over the position, the rounds of the
// loops around it, and the launch's constants and extents. With it come premises, such as "n is
// whole, and y * n + k is below 2^24", under which the program's own arithmetic is exact.
#pragma once

#include "Transforms/Algebra.h"

namespace brookc::transforms {

struct CountedLoop {
  ir::Stmt *loop;
  ir::Expr *test; ///< The comparison in its condition that `trips` stands for.
  AtomId round;
  Number trips; ///< It may also be left earlier.
  /// The test's left operand less its right when it fails, if that is a constant.
  std::optional<std::int64_t> lastDifference;
};

struct Subscript {
  ir::Expr *index;
  unsigned operand;
  std::optional<Number> number;
  std::optional<Polynomial> extent;
  std::vector<AtomId> rounds; ///< Of the loops around it.
};

struct Comparison {
  ir::Expr *expr;
  Number difference; ///< The left operand less the right.
};

/// Inner things come first, so that each can be rewritten before what holds it is moved.
struct WholeNumbers {
  /// Of the parameters, only those of a kernel's element function are known.
  WholeNumbers(ir::Function &function, bool isKernel);

  Algebra algebra;
  std::vector<CountedLoop> loops;
  std::vector<Subscript> subscripts; ///< All those of arrays, known or not.
  std::vector<Comparison> comparisons;
};

} // namespace brookc::transforms
