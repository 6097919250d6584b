// Settles Brook's semantics in the IR, so that what is left prints as C with the same meaning.
#pragma once

#include "IR/Module.h"
#include "Transforms/Options.h"

#include <array>

namespace brookc::transforms {

/// A component of a kernel's constant that is the end of a loop.
struct LoopEnd {
  static constexpr std::int64_t most = 1 << 22;

  const ir::Variable *constant;
  unsigned component;
  bool operator==(const LoopEnd &) const = default;
};

/// The interior keeps the subscripts from `position + low` to `position + end + high` inside an
/// axis of a gather. An absent position or end counts as zero.
struct Margin {
  const ir::Variable *gather;
  unsigned gatherAxis;
  std::optional<unsigned> positionAxis;
  std::optional<LoopEnd> end;
  std::int64_t low;
  std::int64_t high;
};

/// A faster element function for the positions at which its gathers need no clamp.
struct Interior {
  ir::Function *element = nullptr; ///< Has the parameters of the plain one.
  std::vector<Margin> margins;
  /// There is an interior only if each of these is a whole number from 0 to `LoopEnd::most`.
  std::vector<LoopEnd> ends;
  std::int64_t positionLimit = 0; ///< Positions stay below it, which keeps their arithmetic exact.
  /// `element` for several positions at once: each parameter that differs among them is an array.
  ir::Function *tile = nullptr;
  std::array<unsigned, 2> tileShape{};
};

/// Copies of a kernel's functions, in which expressions have no effects and cannot go out of range.
struct LoweredKernel {
  const ir::Function *source = nullptr;
  std::vector<ir::Variable *> parameters; ///< Those of `source`, as the copies know them.
  ir::Function *element = nullptr;        ///< Null for a reduction that nothing was fused into.
  ir::Function *combine = nullptr;        ///< Null for a map.
  std::optional<Interior> interior;
};

/// Leaves `kernels` as they are. The results share the helpers that they have in common.
std::vector<LoweredKernel> lowerKernels(ir::Module &module, llvm::ArrayRef<ir::Function *> kernels,
                                        const Options &options, bool findInteriors);

/// The functions of `kernels` that a driver calls.
std::vector<ir::Function *> entriesOf(const std::vector<LoweredKernel> &kernels);

/// The names that --print-after takes, in the order that the passes run.
std::vector<llvm::StringRef> passNames();

} // namespace brookc::transforms
