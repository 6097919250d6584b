// What a kernel may not exceed. The limits lie well above real programs, and keep the passes that
// recurse, and the device compilers, within their stacks. docs/language.md lists them.
#pragma once

namespace brookc::kernel::limits {

constexpr unsigned nesting = 256;          ///< Statements, brackets and prefix operators.
constexpr unsigned chain = 1024;           ///< The height of an expression's tree.
constexpr unsigned callDepth = 128;        ///< Kernels that call kernels.
constexpr unsigned localBytes = 1U << 18;  ///< The local arrays and structs of one kernel.
constexpr unsigned objectBytes = 1U << 20; ///< A shared variable, or a type declared in a kernel.
constexpr unsigned groupSize = 1U << 16;
constexpr unsigned streamRank = 4;
constexpr unsigned extent = (1U << 31) - 1;

} // namespace brookc::kernel::limits
