// Recognises the reductions whose operands may be swapped as well as regrouped.
#pragma once

#include "IR/Module.h"

namespace brookc::ir {

/// Whether each component of the result is `+`, `*`, a bitwise operator, `min` or `max` of that
/// component of the two operands, in any of their usual spellings. In doubt, it is not.
bool isCommutative(const Function &reduction);

/// Whether a kernel is a commutative reduction, or has one fused into it.
bool reducesInAnyOrder(const Function &kernel);

} // namespace brookc::ir
