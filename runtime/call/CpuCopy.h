// A call as it would be bound on the CPU back end, over packed copies of its streams. It can be run
// there without any effect on the program.
#pragma once

#include "call/Binding.h"

namespace brook::rt {

class CpuCopy {
public:
  CpuCopy(const Call &call, const BoundCall &original);
  CpuCopy(const CpuCopy &) = delete;
  CpuCopy &operator=(const CpuCopy &) = delete;

  /// More memory, for as long as the copy lasts.
  View hold(const Extents &extent, unsigned elementSize);

  std::vector<View> views; ///< One for each slot.
  BoundCall bound;         ///< It logs nothing.

private:
  std::vector<Buffer> buffers;
  std::vector<std::byte> arguments;
};

} // namespace brook::rt
