// Walks a range of a launch's elements on one thread, and hands them to the kernel's loops as runs.
//
// Those loops take only packed arrays that do not overlap, which is what lets compilers vectorise
// them. An input that is resized, or is also an output, is therefore copied a little at a time.
#pragma once

#include "launch/Guards.h"

#include <memory_resource>

namespace brook::rt {

class CpuWalker {
public:
  explicit CpuWalker(const Footprint &footprint);

  /// Runs `count` elements from the row-major index `first`. A reduction's operands, of
  /// `operandSize` bytes, go to `run.operands`, which advances.
  void walk(std::int64_t first, std::int64_t count, unsigned operandSize = 0);
  /// Runs one instance of a group.
  void walkInstance(std::int64_t index);

  /// Memory for as long as the walker lasts.
  std::byte *scratch(std::size_t bytes);

  const abi::CpuLoops &loops;
  abi::CpuRun run{};

private:
  /// A position, counted from the start of the box.
  using Place = std::array<std::int64_t, 4>;

  struct Streamed {
    unsigned slot, size;
    bool isResized;
    char *start;
    char *copy; ///< Null if the loops can use the stream itself.
  };

  Place locate(std::int64_t index) const;
  void setPosition(const Place &place);
  void bind(const Place &place, int count);
  void copyResized(const Streamed &input, const Place &place, int count) const;

  const Footprint &footprint;
  alignas(64) std::array<std::byte, 24 << 10> room;
  std::pmr::monotonic_buffer_resource arena{room.data(), room.size()};
  std::pmr::vector<char *> data{&arena};
  std::pmr::vector<Streamed> streamed{&arena};
  Place extent;
  Interior interior;
  int longestRun = 1 << 30;
};

} // namespace brook::rt
