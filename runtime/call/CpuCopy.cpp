#include "call/CpuCopy.h"

namespace brook::rt {

CpuCopy::CpuCopy(const Call &call, const BoundCall &original)
    : views(original.views.begin(), original.views.end()), bound(original),
      arguments(original.arguments.begin(), original.arguments.end()) {
  for (const abi::Parameter &parameter : call.parameters()) {
    if (parameter.role == abi::Role::Constant || parameter.role == abi::Role::Reduce ||
        !views[parameter.slot].memory)
      continue;
    const View &source = original.views[parameter.slot];
    const View &copy = views[parameter.slot] = hold(source.extent, parameter.type->size);
    download(*original.device, copy.memory, source, parameter.type->size);
  }
  bound.device = &cpuDevice();
  bound.views = views;
  bound.arguments = arguments;
  bound.log = nullptr;
  bound.hasLaunched = nullptr;
}

View CpuCopy::hold(const Extents &extent, unsigned elementSize) {
  if (isEmpty(extent))
    return packedView(nullptr, extent);
  Scratch scratch(cpuDevice(), extent, elementSize);
  buffers.push_back(std::move(scratch.buffer));
  return scratch.view;
}

} // namespace brook::rt
