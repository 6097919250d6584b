// What is done about the products that MaskAnalysis.h finds. Both take the kernels as they were
// written, before any are fused, so that fusion cannot change what counts as a mask.
#pragma once

#include "IR/Module.h"
#include "Support/Diagnostics.h"

namespace brookc::kernel {

/// Makes each of them 0 wherever its mask is.
void maskProducts(ir::Module &module);

/// Warns of those whose other factor can be infinite.
void warnOfMaskedInfinities(ir::Module &module, Diagnostics &diagnostics);

} // namespace brookc::kernel
