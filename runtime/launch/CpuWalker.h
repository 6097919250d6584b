// Walks a range of a launch's elements on one thread, and hands them to the kernel's loops as runs.
//
// Those loops take only packed arrays, so an input that is resized is copied a little at a time.
#pragma once

#include "launch/CpuLoops.h"
#include "launch/Guards.h"

#include <memory_resource>

namespace brook::rt {

class CpuWalker {
public:
  explicit CpuWalker(const Footprint &footprint);

  /// Runs `count` elements from the row-major index `first`. A reduction's operands, of
  /// `operandSize` bytes, go to `run.operands`, which advances.
  void walk(std::int64_t first, std::int64_t count, unsigned operandSize = 0);
  /// Has the next walk find a streamed slot's elements packed from `first` on, and not in its view.
  void redirect(unsigned slot, char *first);
  /// Gives the kernel other memory for a scatter, which is laid out like its view.
  void replaceScatter(unsigned slot, char *first) { data[slot] = first; }
  /// Runs `width` elements from `first`, in each of up to a tile's rows.
  void walkTile(std::int64_t first, std::int64_t width, int rows);
  /// How many of the `count` instances from `first` can run side by side.
  int countInLanes(std::int64_t first, std::int64_t count) const;
  /// Makes `group` the one that the kernel sees, and gives it its shared memory.
  void join(abi::CpuGroup &group);
  /// Runs so many instances of a group.
  void walkInGroup(std::int64_t first, int count);

  /// Memory for as long as the walker lasts.
  std::byte *scratch(std::size_t bytes);

  const CpuLoops loops;
  abi::CpuRun run{};

private:
  /// A position, counted from the start of the box.
  using Place = std::array<std::int64_t, 4>;

  struct Streamed {
    unsigned slot, size;
    char *start;
    char *copy;                 ///< Of a resized input, with room for each row.
    char *redirected = nullptr; ///< Where the next run's elements are, if not in the view.
  };

  Place locate(std::int64_t index) const;
  bool isRowInside(const Place &place) const;
  void bindRow(const Place &place, int count, int row);
  void bind(const Place &place, int count);
  int leadOf(const CpuLoop &loop) const;
  void copyResized(const Streamed &input, const Place &place, int count, char *out) const;

  const Footprint &footprint;
  alignas(64) std::array<std::byte, 24 << 10> room;
  std::pmr::monotonic_buffer_resource arena{room.data(), room.size()};
  std::pmr::vector<char *> data{&arena};
  std::pmr::vector<Streamed> streamed{&arena};
  const Streamed *aligned = nullptr; ///< The output whose stores are to be aligned.
  Place extent;
  Interior interior;
  int longestRun = 1 << 30;
};

} // namespace brook::rt
