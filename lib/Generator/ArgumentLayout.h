// Where libbrook puts each argument of a launch: streams in slots, constants in the argument block.
#pragma once

#include "Transforms/Lower.h"

namespace brookc::generator {

struct ArgumentLayout {
  explicit ArgumentLayout(const transforms::LoweredKernel &kernel);

  /// The stream parameters, in the order of their slots.
  std::vector<const ir::Variable *> streams;
  /// These have an entry for each argument, which is zero where it does not apply.
  std::vector<unsigned> slots;
  std::vector<unsigned> offsets; ///< Of a constant, or of an iterator's bounds, in the block.
  unsigned size = 0;             ///< Of the block.

  unsigned slotOf(const ir::Variable &parameter) const { return slots[parameter.argument.value()]; }
};

} // namespace brookc::generator
