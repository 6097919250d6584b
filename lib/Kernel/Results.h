// Warns of kernels whose results cannot be what their authors meant.
#pragma once

#include "IR/Module.h"
#include "Support/Diagnostics.h"

namespace brookc::kernel {

/// An output that is never assigned, and a reduction that is not associative. The `operators` are
/// given to streamScatterOp or streamGatherOp, which apply them to one element at a time.
void checkResults(const ir::Module &module, llvm::ArrayRef<const ir::Function *> operators,
                  Diagnostics &diagnostics);

} // namespace brookc::kernel
