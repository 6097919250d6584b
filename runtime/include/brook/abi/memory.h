// BrookGPU 0.5's aligned host memory.
#ifndef BROOK_ABI_MEMORY_H
#define BROOK_ABI_MEMORY_H

#pragma pack(push)
#pragma pack()

#include "export.h"

#include <stddef.h>

#ifndef BRTALIGNED
#define BRTALIGNED __attribute__((aligned(16)))
#endif

// As the C library's, but aligned to 32 bytes. brrealloc and brfree also take blocks from malloc.
extern "C" {
BROOK_API void *brmalloc(size_t size);
BROOK_API void *brcalloc(size_t count, size_t size);
BROOK_API void *brrealloc(void *block, size_t size);
BROOK_API void brfree(void *block);
}

/// Whether one of those returned `block`, and brfree has not had it. Any pointer may be given.
BROOK_API bool brismalloc(void *block);

namespace brook {
namespace abi {
/// Throws std::bad_alloc, as an allocator must.
BROOK_API void *allocateArray(size_t count, size_t size);
} // namespace abi
} // namespace brook

/// Gives a standard container its memory from brmalloc.
template <class Type> struct brallocator {
  typedef Type value_type;
  typedef Type *pointer;
  typedef const Type *const_pointer;
  typedef size_t size_type;
  template <class Other> struct rebind {
    typedef brallocator<Other> other;
  };

  brallocator() = default;
  template <class Other> brallocator(const brallocator<Other> &) {}

  BROOK_INLINE Type *allocate(size_t count) {
    return static_cast<Type *>(::brook::abi::allocateArray(count, sizeof(Type)));
  }
  void deallocate(Type *block, size_t) { brfree(block); }

  template <class Other> bool operator==(const brallocator<Other> &) const { return true; }
  template <class Other> bool operator!=(const brallocator<Other> &) const { return false; }
};

#pragma pack(pop)
#endif
