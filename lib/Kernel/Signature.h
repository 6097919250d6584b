// The rules for a kernel's parameter list as a whole.
#pragma once

#include "Kernel/Reporter.h"

namespace brookc::kernel {

unsigned countOf(const ir::Function &function, ir::Role role);

/// "reduction", "vout kernel" or "kernel".
llvm::StringRef kindOf(const ir::Function &function);

/// Refuses parameters that cannot go together, and decides whether they suit a host entry.
void checkSignature(ir::Function &function, Reporter reporter);

/// Refuses `function` unless it is the kernel that `earlier` declares.
void checkRedeclaration(const ir::Function &function, const ir::Function &earlier,
                        Reporter reporter);

} // namespace brookc::kernel
