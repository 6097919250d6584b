// Makes Brook's semantics explicit in the IR, so that what is left prints as C with the same
// meaning.
#pragma once

#include "IR/Module.h"
#include "Transforms/Options.h"

namespace brookc::transforms {

/// Copies of a kernel's functions, in which expressions have no effects. Subscripts are not yet
/// clamped. A parameter that takes an argument of the launch has its number.
struct LoweredKernel {
  std::vector<ir::Variable *> parameters; ///< One for each argument.
  ir::Function *element = nullptr;        ///< Null for a reduction that nothing was fused into.
  ir::Function *combine = nullptr;        ///< Null for a map.

  ir::Function &root() const { return element ? *element : *combine; }
};

/// Leaves `kernels` as they are. The results share the helpers that they have in common.
std::vector<LoweredKernel> lowerKernels(ir::Module &module, std::span<ir::Function *const> kernels,
                                        const Options &options);

/// The element and combining functions of `kernels`.
std::vector<ir::Function *> rootsOf(std::span<const LoweredKernel> kernels);

/// The IR's text of all that `kernel` needs.
std::string serialize(const LoweredKernel &kernel, const LineTable &lines);
LoweredKernel deserialize(std::string_view text, ir::Module &module);

} // namespace brookc::transforms
