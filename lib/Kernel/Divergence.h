// -Wdivergent-barrier: a syncGroup that only some instances of a group may reach.
#pragma once

#include "Kernel/Reporter.h"

namespace brookc::kernel {

/// Follows, through assignments, jumps and calls, which values can differ within a group.
/// It also sets Stmt::mayDiverge.
void checkBarriers(ir::Module &module, Reporter reporter);

} // namespace brookc::kernel
