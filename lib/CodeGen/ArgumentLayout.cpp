#include "CodeGen/ArgumentLayout.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/MathExtras.h"

using brk_long = std::int64_t;
#include "brook/abi/layout.h"

namespace brookc::codegen {

using namespace ir;

namespace {

/// Four floats of the start, four of the end, and the rank.
const Record &iteratorBounds() {
  static const Record record = [] {
    Type corner = Scalar::Float;
    corner.extents = {4};
    return Record{.name = "iterator",
                  .fields = {{"from", corner, 0}, {"to", corner, 16}, {"rank", Scalar::Int, 32}},
                  .size = 36,
                  .alignment = 4};
  }();
  return record;
}

} // namespace

Type iteratorBoundsType() { return Type(&iteratorBounds()); }

ArgumentLayout::ArgumentLayout(const transforms::LoweredKernel &kernel) {
  for (const Variable *parameter : kernel.parameters) {
    if (parameter->role != Role::Constant && parameter->role != Role::Reduce) {
      slots[parameter] = streams.size();
      streams.push_back(parameter);
    }
    if (parameter->role != Role::Constant && parameter->role != Role::Iterator)
      continue;
    const Type type = parameter->role == Role::Constant ? parameter->type : iteratorBoundsType();
    const unsigned offset = llvm::alignTo(constants.size, std::min(type.alignment(), 8U));
    fields[parameter] = constants.fields.size();
    constants.fields.push_back({"c" + std::to_string(constants.fields.size()), type, offset});
    constants.size = offset + type.size();
  }
  constants.size = llvm::alignTo(constants.size, 8);

  if (!kernel.interior)
    return;
  for (auto [own, copy] : llvm::zip(kernel.parameters, kernel.interior->element->parameters))
    for (auto *numbers : {&slots, &fields})
      if (numbers->contains(own))
        numbers->try_emplace(copy, numbers->lookup(own));
}

unsigned ArgumentLayout::constantsStart() const {
  return sizeof(brk_launch) + viewCount() * sizeof(brk_view);
}

} // namespace brookc::codegen
