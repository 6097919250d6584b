// Chooses among the helpers of one name.
#pragma once

#include "Kernel/Reporter.h"

namespace brookc::kernel {

/// Whether no call could tell the two apart.
bool haveSameParameterTypes(const ir::Function &a, const ir::Function &b);

/// As in C++, the one that fits no argument worse than any other does. Null if there are several
/// candidates and none fits. With `keepsWidths`, no vector of another width fits. Fails if the
/// call is ambiguous.
ir::Function *resolveOverload(llvm::ArrayRef<ir::Function *> candidates,
                              llvm::ArrayRef<ir::Expr> arguments, bool keepsWidths,
                              Location location, Reporter reporter);

/// As in "(float2, int)".
std::string spellTypes(llvm::ArrayRef<ir::Expr> arguments);

} // namespace brookc::kernel
