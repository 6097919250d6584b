// The temporaries of a window's calls die together, and are more than malloc keeps at hand for a
// thread. So each thread keeps their blocks for the next.
#pragma once

#include "support/Shared.h"

#include <array>
#include <memory>

// NOLINTBEGIN(bugprone-reserved-identifier)
extern "C" {
[[gnu::weak, gnu::visibility("default")]] void __asan_poison_memory_region(const volatile void *,
                                                                           std::size_t);
[[gnu::weak, gnu::visibility("default")]] void __asan_unpoison_memory_region(const volatile void *,
                                                                             std::size_t);
}
// NOLINTEND(bugprone-reserved-identifier)

namespace brook::rt {

/// An allocator of single objects, with a free list for each thread.
template <class T> class Recycling {
public:
  using value_type = T;

  Recycling() = default;
  template <class Other> Recycling(Recycling<Other>) {}
  bool operator==(const Recycling &) const = default;

  T *allocate(std::size_t count) {
    FreeList &list = PerThread<FreeList>::get();
    return count == 1 && list.count ? list.pop() : std::allocator<T>().allocate(count);
  }

  void deallocate(T *block, std::size_t count) {
    FreeList *list = PerThread<FreeList>::peek();
    if (count == 1 && list && list->count < list->blocks.size())
      list->push(block);
    else
      std::allocator<T>().deallocate(block, count);
  }

private:
  struct FreeList {
    ~FreeList() {
      while (count)
        std::allocator<T>().deallocate(pop(), 1);
    }

    void push(T *block) {
      if (__asan_poison_memory_region)
        __asan_poison_memory_region(block, sizeof(T));
      blocks[count++] = block;
    }
    T *pop() {
      T *block = blocks[--count];
      if (__asan_unpoison_memory_region)
        __asan_unpoison_memory_region(block, sizeof(T));
      return block;
    }

    std::array<T *, 64> blocks;
    std::size_t count = 0;
  };
};

} // namespace brook::rt
