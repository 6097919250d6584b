#include "launch/Packets.h"

#include <numeric>

namespace brook::rt {

unsigned packetLength(unsigned size) {
  const unsigned length = packetBytes / std::gcd(packetBytes, size);
  return length * size <= longestPacket ? length : 1;
}

std::uint64_t startAddress(const Footprint &footprint, unsigned slot) {
  // A cl_mem is a handle to aligned memory. A CUDA pointer may be one that the user wrapped.
  const bool isPointer = footprint.call.device->info().api == Api::Cuda;
  const auto base = reinterpret_cast<std::uintptr_t>(footprint.call.views[slot].memory);
  return (isPointer ? base : 0) + footprint.view(slot).offset;
}

unsigned packetAlignment(unsigned run, unsigned size) { return std::gcd(packetBytes, run * size); }

bool canMoveInPackets(const Footprint &footprint, const abi::Parameter &parameter) {
  return parameter.role == abi::Role::Input
             ? !footprint.isResized(parameter)
             : parameter.role == abi::Role::Output && !footprint.has(abi::Discards);
}

void usePacketsWhereAligned(Schedule &schedule, const Footprint &footprint) {
  for (const abi::Parameter &parameter : footprint.parameters()) {
    if (!canMoveInPackets(footprint, parameter))
      continue;
    const unsigned size = parameter.type->size;
    const unsigned alignment = packetAlignment(schedule.run, size);
    bool isAligned =
        size <= longestPacket && startAddress(footprint, parameter.slot) % alignment == 0;
    const View &view = footprint.call.views[parameter.slot];
    if (!isContiguous(view, footprint.extent)) {
      isAligned = isAligned && footprint.extent[0] % schedule.run == 0;
      for (unsigned axis = 1; axis < 4; ++axis)
        if (footprint.extent[axis] > 1 && view.stride[axis - 1] * size % alignment != 0)
          isAligned = false;
    }
    if (isAligned)
      schedule.access[parameter.slot] = Access::Aligned;
  }
}

} // namespace brook::rt
