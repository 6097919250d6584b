// Streams and native code on the same memory.
#include "brook/native.h"

#include "api/Guard.h"

namespace brook {
namespace {

NativeDevice describeDevice(rt::Device &device) {
  const rt::Api api = device.info().api;
  return {api == rt::Api::Cuda     ? NativeApi::Cuda
          : api == rt::Api::OpenCL ? NativeApi::OpenCL
                                   : NativeApi::Cpu,
          device.backend().nativeQueue()};
}

} // namespace

NativeDevice nativeDevice() {
  rt::flushAllHeldCalls();
  return describeDevice(rt::threadPlacement.device());
}

NativeStream native(const stream &of) {
  const rt::Handle &handle = rt::Handle::of(of);
  rt::Storage &storage = handle.storage();
  NativeStream result{};
  attempt({"brook::native"}, handle, BR_ERROR_INVALID_PARAMATER, rt::Blame::Flag, [&] {
    result.device = describeDevice(storage.device());
    storage.checkReadable("the stream");
    if (handle.isEmpty())
      return;
    const rt::View view = handle.view(storage.pin());
    result.memory = view.memory;
    result.offset = view.offset;
    for (std::size_t axis = 0; axis < view.stride.size(); ++axis)
      result.pitch[axis] = view.stride[axis] * storage.type().size;
  });
  return result;
}

stream abi::wrapMemory(void *memory, TypeCode code, const Shape &shape) {
  return rt::declare({"brook::wrap"}, [&] {
    const rt::Type &type = rt::typeOf(code);
    auto storage = std::make_shared<rt::Storage>(type, rt::checkedShape(shape, type.size));
    if (rt::isEmpty(storage->shape.extent))
      return rt::Handle::create(std::move(storage));
    if (!memory)
      throw rt::Error(BR_ERROR_INVALID_PARAMATER, "the memory is null");

    // Kernels load a vector whole, and a struct's alignment is not known yet.
    const unsigned alignment = std::min(type.size & -type.size, type.isStruct ? 4U : 16U);
    if (storage->device().info().api != rt::Api::OpenCL &&
        reinterpret_cast<std::uintptr_t>(memory) % alignment)
      throw rt::Error(
          BR_ERROR_INVALID_PARAMATER,
          rt::concat("memory for ", type.name, " must be aligned to ", alignment, " bytes"));
    storage->wrap(memory);
    return rt::Handle::create(std::move(storage));
  });
}

} // namespace brook
