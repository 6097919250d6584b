#include "launch/Reduction.h"

#include <algorithm>
#include <utility>

namespace brook::rt {

Reduction::Reduction(const Footprint &footprint, const View &target)
    : device(*footprint.call.device), target(target) {
  for (const abi::Parameter &parameter : footprint.parameters())
    if (parameter.role == abi::Role::Reduce)
      size = parameter.type->size;
  for (unsigned axis = 0; axis < 4; ++axis)
    axes[axis] = {footprint.extent[axis] / target.extent[axis], target.extent[axis]};
  joinAxes();
}

void Reduction::joinAxes() {
  std::array<Axis, 4> joined{axes[0]};
  unsigned last = 0;
  for (const Axis &axis : std::span(axes).subspan(1)) {
    if (joined[last].kept == 1 || axis.folded == 1) {
      joined[last].folded *= axis.folded;
      joined[last].kept *= axis.kept;
    } else {
      joined[++last] = axis;
    }
  }
  axes = joined;
}

bool Reduction::isFolded() const {
  return std::ranges::all_of(axes, [](const Axis &axis) { return axis.folded == 1; });
}

FoldShape Reduction::shape() const {
  return {axes[0].folded, axes[0].kept, axes[1].folded,
          axes[1].kept * axes[2].folded * axes[2].kept * axes[3].folded * axes[3].kept};
}

Memory Reduction::leave(std::int64_t run, std::int64_t rows) {
  axes[0].folded = run;
  axes[1].folded = rows;
  joinAxes();
  if (isFolded() && target.offset == 0 && isContiguous(target, target.extent))
    return target.memory;
  results = device.allocate(shape().total() * size);
  return results.memory();
}

bool Reduction::advance() {
  partials = std::exchange(results, {});
  if (!isFolded())
    return true;
  if (partials) { // The target is a view that a pass could not write.
    Region from{partials.memory()}, to{target.memory, static_cast<std::size_t>(target.offset)};
    Box box;
    std::ranges::copy(target.extent, box.begin());
    box[0] *= size;
    std::size_t pitch = 1;
    for (unsigned axis = 0; axis < 3; ++axis) {
      from.pitch[axis] = pitch *= box[axis];
      to.pitch[axis] = target.stride[axis] * size;
    }
    device.backend().copy(to, from, box);
  }
  return false;
}

} // namespace brook::rt
