#include "Generator/ArgumentLayout.h"

#include "IR/Arguments.h"

#include "brook/abi/layout.h"

namespace brookc::generator {

using namespace ir;

ArgumentLayout::ArgumentLayout(const transforms::LoweredKernel &kernel)
    : slots(kernel.parameters.size()), offsets(kernel.parameters.size()) {
  for (auto [argument, parameter] : enumerate(kernel.parameters)) {
    if (parameter->role == Role::Constant || parameter->role == Role::Reduce)
      continue;
    slots[argument] = streams.size();
    streams.push_back(parameter);
  }
  size = sizeof(brk_launch) + std::max<std::size_t>(streams.size(), 1) * sizeof(brk_view);
  for (auto [argument, parameter] : enumerate(kernel.parameters)) {
    if (parameter->role != Role::Constant && parameter->role != Role::Iterator)
      continue;
    const Type type = parameter->role == Role::Constant ? parameter->type : iteratorBoundsType();
    offsets[argument] = alignUp(size, std::min(type.alignment(), 8U));
    size = offsets[argument] + type.size();
  }
  size = alignUp(size, 8);
}

} // namespace brookc::generator
