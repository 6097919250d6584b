// Finds the integers that NVIDIA's assembler may compare wrongly.
#pragma once

#include "IR/Module.h"

namespace brookc::transforms {

/// The expressions in `functions` that may be the result of a clamp, and are tested for equality.
/// Each has 32-bit integer components, and comes after those inside it. `functions` must include
/// all that they call.
std::vector<ir::Expr *> findComparedClamps(std::span<ir::Function *const> functions);

} // namespace brookc::transforms
