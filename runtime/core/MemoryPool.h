// Keeps freed device memory for reuse: a driver's allocate and release cost as much as dozens of
// launches, and wait for the queue.
#pragma once

#include "core/Backend.h"
#include "support/ForkSafety.h"

#include <map>
#include <optional>

namespace brook::rt {

class MemoryPool {
public:
  struct Block {
    Memory memory;
    std::size_t capacity;
  };

  /// Never holds more than `limit` bytes, in use or idle.
  MemoryPool(Backend &backend, std::optional<std::size_t> limit);
  ~MemoryPool();

  /// A block at most a quarter larger than asked for, beyond rounding to 64 bytes. All idle blocks
  /// are released before it gives up with OutOfMemory.
  Block take(std::size_t bytes);

  /// Does not call the driver, so it is safe at any time.
  void give(Block block) noexcept;

private:
  struct IdleBlock {
    Memory memory;
    std::uint64_t since;
  };

  std::optional<Block> reuse(std::size_t capacity);
  Block allocate(std::size_t capacity);
  void releaseIdleAbove(std::size_t bytes);
  [[noreturn]] void fail(std::size_t bytes, const std::string &cause) const;

  Backend &backend;
  const std::optional<std::size_t> limit;

  ForkSafeMutex mutex;
  std::multimap<std::size_t, IdleBlock> idle; ///< By capacity.
  std::size_t idleBytes = 0;
  std::size_t usedBytes = 0;
  std::size_t peakUsedBytes = 0;
  std::uint64_t clock = 0;
};

} // namespace brook::rt
