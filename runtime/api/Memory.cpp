// BrookGPU 0.5's aligned host memory.
#include "brook/abi/memory.h"

#include "support/Shared.h"

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <malloc.h>
#include <unordered_set>

namespace {

constexpr size_t alignment = 32;

using LiveBlocks = brook::rt::Shared<std::unordered_set<void *>>;

void *allocateOrNull(size_t count, size_t size) {
  size_t bytes = 0;
  return __builtin_mul_overflow(count, size, &bytes) ? nullptr : brmalloc(bytes);
}

} // namespace

void *brmalloc(size_t size) {
  void *block = nullptr;
  if (posix_memalign(&block, alignment, size) != 0)
    return nullptr;
  try {
    LiveBlocks()->insert(block);
    return block;
  } catch (const std::bad_alloc &) {
    std::free(block);
    return nullptr;
  }
}

void *brcalloc(size_t count, size_t size) {
  void *block = allocateOrNull(count, size);
  return block ? std::memset(block, 0, count * size) : nullptr;
}

void *brrealloc(void *block, size_t size) {
  void *moved = brmalloc(size);
  if (block && moved) {
    std::memcpy(moved, block, std::min(size, malloc_usable_size(block)));
    brfree(block);
  }
  return moved;
}

void brfree(void *block) {
  LiveBlocks()->erase(block);
  std::free(block);
}

bool brismalloc(void *block) { return LiveBlocks()->contains(block); }

void *brook::abi::allocateArray(size_t count, size_t size) {
  void *block = allocateOrNull(count, size);
  if (!block)
    throw std::bad_alloc();
  return block;
}
