#include "core/MemoryPool.h"

#include "core/Profile.h"

#include <algorithm>

namespace brook::rt {
namespace {

constexpr std::size_t granule = 64;

/// Enough for a loop whose phases use streams of different sizes, without letting a program whose
/// streams keep growing fill the device with blocks that it has outgrown.
std::size_t idleAllowance(std::size_t peakUsedBytes, std::size_t deviceBytes) {
  return std::min(std::max(3 * peakUsedBytes, std::size_t{256} << 20), deviceBytes / 2);
}

} // namespace

MemoryPool::MemoryPool(Backend &backend, std::optional<std::size_t> limit)
    : backend(backend), limit(limit) {}

MemoryPool::~MemoryPool() { releaseIdleAbove(0); }

MemoryPool::Block MemoryPool::take(std::size_t bytes) {
  const std::lock_guard lock(mutex);
  const std::size_t deviceBytes = backend.info().memory;
  const std::size_t room = std::min(limit.value_or(deviceBytes), deviceBytes) - usedBytes;
  const std::size_t capacity = std::max((bytes + granule - 1) / granule * granule, granule);
  if (std::max(bytes, capacity) > room)
    fail(bytes, limit && *limit < deviceBytes
                    ? "BRT_MEMORY_LIMIT is " + std::to_string(*limit)
                    : "the device has " + std::to_string(deviceBytes) + " in all");

  std::optional<Block> block = reuse(capacity);
  if (!block) {
    releaseIdleAbove(std::min(idleAllowance(peakUsedBytes, deviceBytes), room - capacity));
    try {
      block = allocate(capacity);
    } catch (const OutOfMemory &failure) {
      fail(bytes, failure.what());
    }
  }
  usedBytes += block->capacity;
  peakUsedBytes = std::max(peakUsedBytes, usedBytes);
  return *block;
}

void MemoryPool::give(Block block) noexcept {
  const std::lock_guard lock(mutex);
  // Ahead of its equals: the block that was used last is the likeliest to be in a cache.
  idle.emplace_hint(idle.lower_bound(block.capacity), block.capacity,
                    IdleBlock{block.memory, ++clock});
  idleBytes += block.capacity;
  usedBytes -= block.capacity;
}

std::optional<MemoryPool::Block> MemoryPool::reuse(std::size_t capacity) {
  const auto fit = idle.lower_bound(capacity);
  if (fit == idle.end() || fit->first > capacity + capacity / 4)
    return std::nullopt;
  const Block block{fit->second.memory, fit->first};
  idleBytes -= block.capacity;
  idle.erase(fit);
  return block;
}

MemoryPool::Block MemoryPool::allocate(std::size_t capacity) {
  profileAllocation();
  try {
    return {backend.allocate(capacity), capacity};
  } catch (const OutOfMemory &) {
    if (idle.empty())
      throw;
  }
  releaseIdleAbove(0);
  backend.finish(); // A driver may hold on to released memory while queued work uses it.
  return {backend.allocate(capacity), capacity};
}

void MemoryPool::releaseIdleAbove(std::size_t bytes) {
  while (idleBytes > bytes) {
    const auto oldest =
        std::ranges::min_element(idle, {}, [](const auto &entry) { return entry.second.since; });
    backend.release(oldest->second.memory);
    idleBytes -= oldest->first;
    idle.erase(oldest);
  }
}

void MemoryPool::fail(std::size_t bytes, const std::string &cause) const {
  throw OutOfMemory("out of memory on " + backend.info().name + ": cannot allocate " +
                    std::to_string(bytes) + " bytes with " + std::to_string(usedBytes) +
                    " in use (" + cause + ")");
}

} // namespace brook::rt
