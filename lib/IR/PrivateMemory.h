// How much of a device's stack, or private memory, one instance of a kernel takes.
#pragma once

#include "IR/Module.h"

namespace brookc::ir {

/// A function that needs more private memory than this must not be inlined, since a compiler may
/// give each inlined call a frame of its own.
constexpr std::uint64_t largestInlinedFrame = 16 << 10;

/// Bytes in the arrays and structs of `function`, of each call that may be inlined, and of its
/// deepest chain of other calls. A vector of three is padded; a lone scalar or vector is free.
std::uint64_t privateBytes(const Function &function);

} // namespace brookc::ir
