#include "launch/Footprint.h"

#include <algorithm>

namespace brook::rt {

std::int64_t offsetOf(const View &view, const Extents &position) {
  return position[0] + position[1] * view.stride[0] + position[2] * view.stride[1] +
         position[3] * view.stride[2];
}

Extents positionOf(std::int64_t index, const Extents &shape) {
  Extents position;
  for (unsigned axis = 0; axis < maxRank; ++axis) {
    position[axis] = static_cast<std::int32_t>(index % shape[axis]);
    index /= shape[axis];
  }
  return position;
}

std::int64_t spanOf(const View &view) {
  const auto [x, y, z, w] = view.extent;
  return offsetOf(view, {x, y - 1, z - 1, w - 1});
}

bool isContiguous(const View &view, const Extents &extent) {
  std::int64_t expected = extent[0];
  for (unsigned axis = 1; axis < 4; ++axis) {
    if (extent[axis] > 1 && view.stride[axis - 1] != expected)
      return false;
    expected *= extent[axis];
  }
  return true;
}

Footprint::Footprint(const BoundCall &call) : call(call), kernel(*call.kernel) {
  launch() = {};
  for (unsigned axis = 0; axis < 4; ++axis) {
    launch().shape[axis] = call.shape[axis];
    launch().begin[axis] = call.begin[axis];
    launch().end[axis] = call.end[axis];
    extent[axis] = call.end[axis] - call.begin[axis];
    count *= extent[axis];
  }

  for (unsigned slot = 0; slot < kernel.slotCount; ++slot) {
    const View &from = call.views[slot];
    view(slot).offset = from.offset;
    std::ranges::copy(from.stride, view(slot).stride);
    std::ranges::copy(from.extent, view(slot).extent);
    reach = std::max(reach, spanOf(from));
  }

  for (const abi::Parameter &parameter : parameters()) {
    if (!isStreamed(parameter))
      continue;
    widest = std::max(widest, parameter.type->size);
    bytes += parameter.type->size;
    if (isResized(parameter)) {
      hasResized = true;
      continue;
    }
    const View &from = call.views[parameter.slot];
    isDense = isDense && isContiguous(from, extent);
    view(parameter.slot).offset += offsetOf(from, call.begin) * parameter.type->size;
  }
}

bool Footprint::isResized(const abi::Parameter &parameter) const {
  return parameter.role == abi::Role::Input && call.views[parameter.slot].extent != call.shape;
}

bool Footprint::isBroadcast(const abi::Parameter &parameter) const {
  return isResized(parameter) && call.views[parameter.slot].extent == Extents{1, 1, 1, 1};
}

} // namespace brook::rt
