#include "launch/Packets.h"

#include <numeric>

namespace brook::rt {

unsigned packetLength(unsigned size) {
  const unsigned length = 16 / std::gcd(16U, size);
  return length * size <= 128 ? length : 1;
}

std::uint64_t startAddress(const Footprint &footprint, unsigned slot) {
  // A cl_mem is a handle to aligned memory. A CUDA pointer may be one that the user wrapped.
  const bool isPointer = footprint.call.device->info().api == Api::Cuda;
  const auto base = reinterpret_cast<std::uintptr_t>(footprint.call.views[slot].memory);
  return (isPointer ? base : 0) + footprint.view(slot).offset;
}

unsigned packetAlignment(unsigned run, unsigned size) { return std::gcd(16U, run * size); }

void usePacketsWhereAligned(Variant &variant, const Footprint &footprint) {
  for (const abi::Parameter &parameter : footprint.parameters()) {
    if (!isStreamed(parameter) || footprint.isResized(parameter))
      continue;
    const unsigned size = parameter.type->size;
    const unsigned alignment = packetAlignment(variant.run, size);
    bool isAligned = size <= 128 && startAddress(footprint, parameter.slot) % alignment == 0;
    const View &view = footprint.call.views[parameter.slot];
    if (!isContiguous(view, footprint.extent)) {
      isAligned = isAligned && footprint.extent[0] % variant.run == 0;
      for (unsigned axis = 1; axis < 4; ++axis)
        if (footprint.extent[axis] > 1 && view.stride[axis - 1] * size % alignment != 0)
          isAligned = false;
    }
    if (isAligned) {
      variant.access[parameter.slot] = BRK_ALIGNED;
      variant.hasPackets = true;
    }
  }
}

} // namespace brook::rt
