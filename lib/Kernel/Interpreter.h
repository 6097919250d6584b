// Runs a kernel's function at translation time, on concrete values.
#pragma once

#include "Kernel/Constant.h"

namespace brookc::kernel {

/// The scalars of a value, in the order of memory.
using Scalars = std::vector<Constant>;

/// A value of `type` whose scalars all equal `number`. None for a stream, or a very large type.
std::optional<Scalars> filledWith(const ir::Type &type, int number);

/// Leaves in `arguments` what the function leaves in its parameters. Gives false if it runs for
/// long, or does something that is not modelled, such as a gather or a switch.
bool interpret(const ir::Function &function, llvm::MutableArrayRef<Scalars> arguments);

} // namespace brookc::kernel
