// The loops whose rounds NVIDIA's assembler may count wrongly. LimitUnrolling.cpp has its flaws.
#pragma once

#include "IR/Module.h"

namespace brookc::transforms {

struct SuspectLoop {
  ir::Stmt *loop = nullptr;
  /// It may go wrong with small numbers. Otherwise its counter must be 2^31 from its bound, or be
  /// a float whose steps round.
  bool mayHaveNegatedBound = false;
  /// Such a loop is not rotated, so its condition is its header.
  bool hasLongCondition = false;
};

/// Those of a lowered function, inner ones first.
std::vector<SuspectLoop> findSuspectLoops(ir::Function &function);

} // namespace brookc::transforms
