// What a lowered kernel's atomics allow, and what they leave open.
#pragma once

#include "IR/Module.h"

#include <map>

namespace brookc::transforms {

/// Whether the order in which instances run may show in an inlined function's results.
bool dependsOnOrder(ir::Function &function);

/// The one atomic that an inlined function applies to elements of `array`, if it does nothing else
/// with the array and uses no result. Any part of a launch may then accumulate into a private copy.
std::optional<ir::Op> accumulationInto(const ir::Variable &array, const ir::Function &function);

/// Those of its scatters of scalars, by argument.
std::map<unsigned, ir::Op> findAccumulations(const ir::Function &function);

/// The value that leaves an element as it is.
ir::Expr identityOf(ir::Op accumulation, ir::Scalar scalar);

} // namespace brookc::transforms
