// The buffer that a kernel's printf, assert and checks write to. It is read as soon as the launch
// is done, so that output keeps its place among the host's own, survives a later crash, and a
// fault reaches the right streams. Only kernels that log wait for that.
#pragma once

#include "call/Call.h"

namespace brook::rt {

class Log {
public:
  explicit Log(Device &device);

  Memory memory() const { return buffer.memory(); }

  struct Fault {
    Incident incident;
    bool spoilsResults; ///< A failed assertion does. What --checked reports has a defined result.
  };

  /// Waits for the launch, prints its output, and reports its first fault.
  std::optional<Fault> finish(const Call &call, const Shape &launch);

private:
  Device &device;
  std::uint32_t capacity; ///< In words.
  Buffer buffer;
};

} // namespace brook::rt
