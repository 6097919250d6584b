// Plans and queues a call whose arguments are already checked: picks a schedule,
// sizes the grid, and schedules the passes of a reduction or a vout. Failures are thrown.
#pragma once

#include "Schedule/Overlap.h"
#include "brook/abi/kernel_info.h"
#include "core/Device.h"

#include <functional>

namespace brook::rt {

constexpr unsigned maxRank = 4;
/// x first. An unused axis has extent 1.
using Extents = std::array<std::int32_t, maxRank>;

/// A stream's elements in device memory.
struct View {
  Memory memory = nullptr;              ///< Null for an iterator.
  std::int64_t offset = 0;              ///< In bytes.
  std::array<std::int64_t, 3> stride{}; ///< Elements between neighbours along y, z and w.
  Extents extent{1, 1, 1, 1};
};

inline View packedView(Memory memory, const Extents &extent) {
  const std::int64_t row = extent[0];
  return {memory, 0, {row, row * extent[1], row * extent[1] * extent[2]}, extent};
}

class CpuChain;
struct VariantCheck;

/// Nothing here is empty, outputs cover the box that runs, and whatever the kernel reads is apart
/// from what it writes, except that an Input may be the very same view as an Output.
struct BoundCall {
  const abi::KernelInfo *kernel = nullptr;
  Device *device = nullptr;
  /// The launch shape. An Input of another shape is resized to it.
  Extents shape{1, 1, 1, 1};
  Extents begin{}; ///< The box of positions that runs: all of `shape` but in a map.
  Extents end{};
  std::span<const View> views; ///< One for each slot. Those of vouts are left empty.
  /// `argumentSize` bytes, aligned to 8, with the constants filled in. The rest is scratch.
  std::span<std::byte> arguments;
  Memory log = nullptr;                ///< A log with its header set, if the kernel has sites.
  VariantCheck *check = nullptr;       ///< Only on an untested driver.
  bool isPlain = false;                ///< Only the plain program may run.
  const CpuChain *producers = nullptr; ///< The calls that are fused into this one, on the CPU.
  bool *hasLaunched = nullptr;         ///< If given, it is set once a stream may have changed.
};

void launchMap(const BoundCall &call);

/// For a kernel whose only program is from generator::generateOverlapped.
void launchOverlapped(BoundCall call, const brookc::schedule::Overlap &overlap);

/// Each extent of `target` divides that of `call.shape`.
void launchReduction(const BoundCall &call, const View &target);

/// Waits for the counts, and asks `provide` where each vout's elements go, packed from the start.
void launchVout(const BoundCall &call,
                const std::function<Memory(unsigned slot, std::int64_t count)> &provide);

/// Applies a reduction's body once, on the host, to a kernel with no other parameters.
void combineOnHost(const abi::KernelInfo &kernel, void *accumulator, const void *operand);

} // namespace brook::rt
