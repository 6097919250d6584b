// -Warray-bounds: subscripts that constants put out of range.
#pragma once

#include "Kernel/Reporter.h"

namespace brookc::kernel {

/// Runs each kernel on what is known at translation time, through its loops and into its helpers.
/// What depends on the data is never reported.
void checkArrayBounds(const ir::Module &module, Reporter reporter);

} // namespace brookc::kernel
