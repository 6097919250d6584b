// Checks the rules that Expr.h and Module.h state. A broken one is a bug in brookc, not the user's.
#pragma once

#include "IR/Module.h"

namespace brookc::ir {

/// Describes the first broken rule, or is empty.
std::string verify(const Function &function);

} // namespace brookc::ir
