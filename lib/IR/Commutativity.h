// Recognises the reductions whose operands may be swapped as well as regrouped.
#pragma once

#include "IR/Module.h"

namespace brookc::ir {

/// Whether each component of the result is `+`, `*`, a bitwise operator, `min` or `max` of that
/// component of the two operands, in any of their usual spellings. In doubt, it is not.
bool isCommutative(const Function &reduction);

} // namespace brookc::ir
