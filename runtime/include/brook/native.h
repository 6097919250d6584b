// For porting one kernel at a time: streams and native code on the same memory, with no copy.
#ifndef BROOK_NATIVE_H
#define BROOK_NATIVE_H

#pragma pack(push)
#pragma pack()

#include "abi/stream.h"

namespace brook {

enum class NativeApi { Cpu, OpenCL, Cuda };

/// Work that is put on `queue` is in order with Brook's own on wrapped and handed-out memory.
struct NativeDevice {
  NativeApi api;
  void *queue; ///< A cudaStream_t of the primary context, a cl_command_queue, or null on the CPU.
};

struct NativeStream {
  NativeDevice device;
  void *memory;           ///< A device pointer, a cl_mem or a host pointer. Null after an error.
  unsigned long offset;   ///< Bytes from there to the first element, which only a view has.
  unsigned long pitch[3]; ///< Bytes between neighbours along y, z and w.

  /// The first element. OpenCL has no such pointer, and gives null.
  template <class Type> Type *data() const {
    if (!memory || device.api == NativeApi::OpenCL)
      return nullptr;
    return reinterpret_cast<Type *>(static_cast<char *>(memory) + offset);
  }
};

/// The device of the streams that this thread declares.
BROOK_API NativeDevice nativeDevice();

/// The stream's memory, which stays where it is until the stream's last handle goes.
BROOK_API NativeStream native(const stream &of);

namespace abi {
BROOK_API stream wrapMemory(void *memory, TypeCode type, const Shape &shape);
}

/// A stream over packed elements in memory of nativeDevice(), with extents slowest first. The
/// caller still owns the memory, and may free it once the stream's last handle has gone.
template <class Type, class... Extents>
BROOK_INLINE Stream<Type> wrap(void *memory, Extents... extents) {
  return abi::wrapMemory(memory, abi::typeCode<Type>(), abi::shape(extents...));
}

} // namespace brook

#pragma pack(pop)
#endif
