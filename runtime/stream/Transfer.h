// Moves the elements of a view: to and from packed host arrays, and within a device.
#pragma once

#include "stream/Shape.h"

namespace brook::rt {

/// Unless `wait` is set, the host array stays in use until the queue gets that far.
void upload(Device &device, const View &to, const void *from, unsigned elementSize,
            bool wait = true);
void download(Device &device, void *to, const View &from, unsigned elementSize, bool wait = true);
std::vector<std::byte> downloaded(Device &device, const View &from, unsigned elementSize);

/// Copies the corner that the two have in common. They must not overlap.
void copy(Device &device, const View &to, const View &from, unsigned elementSize);

/// Packed elements in scratch memory.
struct Scratch {
  Scratch(Device &device, const Extents &extent, unsigned elementSize)
      : buffer(device.allocate(elementCount(extent) * elementSize)),
        view(packedView(buffer.memory(), extent)) {}

  Buffer buffer;
  View view;
};

Scratch snapshot(Device &device, const View &of, unsigned elementSize);

/// A snapshot in which each element is cut short, or padded with zeros, to `newSize` bytes.
Scratch resizeElements(Device &device, const View &of, unsigned elementSize, unsigned newSize);

} // namespace brook::rt
