// What a lowered kernel's atomics allow, and what they leave open.
#pragma once

#include "IR/Module.h"

#include <map>

namespace brookc::transforms {

/// Whether the order in which instances run may show in an inlined function's results.
bool dependsOnOrder(ir::Function &function);

/// By argument: the atomic with which an inlined function accumulates into a scatter of scalars. It
/// does nothing else with that scatter, and uses no result, so any part of a launch may accumulate
/// into a private copy.
std::map<unsigned, ir::Op> findAccumulations(const ir::Function &function);

/// The value that leaves an element as it is.
ir::Expr identityOf(ir::Op accumulation, ir::Scalar scalar);

} // namespace brookc::transforms
