// The checks that follow calls from kernel to kernel.
#pragma once

#include "Kernel/Reporter.h"

namespace brookc::kernel {

/// Refuses recursion and calls of kernels that have no body. Then decides, from what each kernel
/// and its callees do, which can be launched. Returns whether calls are safe to follow.
bool checkCallGraph(ir::Module &module, Reporter reporter);

} // namespace brookc::kernel
