// Runs the instances of a kernel in the lanes of the CPU's vectors, as ISPC does.
//
//   finished IR -> scalarize -> SSA -> reroll -> analyze divergence -> predicate -> C++
//
// The text is the same for every instruction set. <brook/abi/cpu_lanes.inc> gives its vocabulary.
#pragma once

#include "IR/Module.h"

#include <stdexcept>

namespace brookc::vectorizer {

/// A function in which ThreadIndex is the lane, and GroupExtent the number of lanes.
struct Entry {
  const ir::Function &function;
  std::span<const std::string> arguments; ///< For each parameter, a C++ expression.
  bool contract;                          ///< Built-ins fuse their multiply-adds.
  bool isScalar = false;                  ///< There is one lane, so the text has no vectors.
};

struct VectorLoop {
  std::string body;       ///< C++ statements.
  unsigned laneBytes = 4; ///< A vector register holds this much of each instance.
  std::size_t instructions = 0;
  std::size_t frameScalars = 0; ///< The most that an instance holds at once.
  unsigned scatteredAccesses = 0;
  /// The least number of bytes that its 32-bit offsets into streams count in. Zero if it has none.
  unsigned offsetUnit = 0;
};

/// Keeps a kernel out of lanes. The message completes "it ...".
struct Obstacle : std::runtime_error {
  using runtime_error::runtime_error;
};

/// May throw an Obstacle.
VectorLoop vectorize(const Entry &entry);

} // namespace brookc::vectorizer
