// Finds the counters to which NVIDIA's compilers may move a loop's test.
#pragma once

#include "IR/Module.h"

namespace brookc::transforms {

struct SecondCounter {
  ir::Stmt *loop;
  ir::Variable *variable; ///< It has 32-bit integer components, and is declared before the loop.
};

/// Those that may start as a negative constant, in loops that another counter may end at a
/// constant. `functions` must include all that they call.
std::vector<SecondCounter> findSecondCounters(std::span<ir::Function *const> functions);

} // namespace brookc::transforms
