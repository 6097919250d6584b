// Where libbrook puts each argument of a launch: streams in slots, constants in the argument block.
#pragma once

#include "Transforms/Lower.h"

#include "llvm/ADT/DenseMap.h"

namespace brookc::codegen {

/// The struct {from[4], to[4], rank} that stands for an iterator.
ir::Type iteratorBoundsType();

struct ArgumentLayout {
  explicit ArgumentLayout(const transforms::LoweredKernel &kernel);

  /// The stream parameters, in the order of their slots.
  std::vector<const ir::Variable *> streams;
  /// Has the parameters of the interior too, which stand for the kernel's own.
  llvm::DenseMap<const ir::Variable *, unsigned> slots;
  /// The constants and the iterators' bounds, at their offsets from `constantsStart`.
  ir::Record constants;
  llvm::DenseMap<const ir::Variable *, unsigned> fields;

  unsigned viewCount() const { return std::max<unsigned>(streams.size(), 1); }
  unsigned constantsStart() const;
  unsigned size() const { return constantsStart() + constants.size; }
};

} // namespace brookc::codegen
