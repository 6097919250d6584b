#include "stream/Transfer.h"

#include <algorithm>

namespace brook::rt {
namespace {

struct Bytes {
  Region region;
  Box box;
};

/// Back ends move one long row fastest, so a packed view is best `joined` into one.
Bytes bytesOf(const View &view, std::size_t elementSize, bool joined) {
  Bytes bytes{{view.memory, std::size_t(view.offset)}};
  if (joined) {
    const std::size_t size = elementCount(view.extent) * elementSize;
    bytes.region.pitch = {size, size, size};
    bytes.box = {size, 1, 1, 1};
    return bytes;
  }
  bytes.box[0] = view.extent[0] * elementSize;
  for (unsigned axis = 1; axis < maxRank; ++axis) {
    bytes.region.pitch[axis - 1] = view.stride[axis - 1] * elementSize;
    bytes.box[axis] = view.extent[axis];
  }
  return bytes;
}

} // namespace

void upload(Device &device, const View &to, const void *from, unsigned elementSize, bool wait) {
  const Bytes bytes = bytesOf(to, elementSize, isPacked(to));
  device.upload(bytes.region, from, bytes.box, wait);
}

void download(Device &device, void *to, const View &from, unsigned elementSize, bool wait) {
  const Bytes bytes = bytesOf(from, elementSize, isPacked(from));
  device.download(to, bytes.region, bytes.box, wait);
}

std::vector<std::byte> downloaded(Device &device, const View &from, unsigned elementSize) {
  std::vector<std::byte> elements(elementCount(from.extent) * elementSize);
  if (!elements.empty())
    download(device, elements.data(), from, elementSize);
  return elements;
}

void copy(Device &device, const View &to, const View &from, unsigned elementSize) {
  View target = to;
  View source = from;
  for (unsigned axis = 0; axis < maxRank; ++axis)
    target.extent[axis] = source.extent[axis] = std::min(to.extent[axis], from.extent[axis]);
  const bool joined = isPacked(target) && isPacked(source);
  const Bytes bytes = bytesOf(source, elementSize, joined);
  device.backend().copy(bytesOf(target, elementSize, joined).region, bytes.region, bytes.box);
}

Scratch snapshot(Device &device, const View &of, unsigned elementSize) {
  Scratch scratch(device, of.extent, elementSize);
  copy(device, scratch.view, of, elementSize);
  return scratch;
}

Scratch resizeElements(Device &device, const View &of, unsigned elementSize, unsigned newSize) {
  if (!isPacked(of))
    return resizeElements(device, snapshot(device, of, elementSize).view, elementSize, newSize);

  const std::size_t count = elementCount(of.extent);
  Scratch scratch(device, of.extent, newSize);
  if (newSize > elementSize)
    device.backend().zero(scratch.view.memory, count * newSize);
  // Each element is a row of a strided copy.
  const auto rows = [count](const View &view, std::size_t size) {
    return Region{view.memory, std::size_t(view.offset), {size, size * count, size * count}};
  };
  device.backend().copy(rows(scratch.view, newSize), rows(of, elementSize),
                        {std::min(elementSize, newSize), count, 1, 1});
  return scratch;
}

} // namespace brook::rt
