// Finds the products of reals that have a mask as a factor: a value that is made from comparisons,
// or selected between zero and something else. Kernels for the old GPUs multiply by one to drop a
// term that may be infinite, since 0 times anything was 0 there.
#pragma once

#include "IR/Module.h"

#include <array>
#include <bitset>
#include <map>

namespace brookc::kernel {

struct MaskedProduct {
  /// For each operand, the components that mask a factor which is not known to be finite.
  std::array<std::bitset<4>, 3> masks;
  bool masksInfinity = false; ///< Such a factor comes from a function with a pole, as 1 / x does.
};

/// By node, which is a Multiply, a Divide, or a call of `dot`, `fma` or `lerp`. The call graph must
/// have no cycle.
std::map<const ir::Expr *, MaskedProduct> findMaskedProducts(ir::Module &module);

} // namespace brookc::kernel
