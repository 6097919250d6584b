// Finds jumps, and turns them into branches.
#pragma once

#include "IR/Module.h"

namespace brookc::transforms {

/// Whether `stmt` has a jump of this kind. Those of an inner loop or switch do not count.
bool jumps(const ir::Stmt &stmt, ir::StmtKind kind);

/// Whether it, or anything that it calls, has one.
bool hasLoop(const ir::Function &function);

/// Turns `if (c) return a; rest` into `if (c) result = a; else rest`, and likewise for other jumps,
/// whose result is true. False, with `block` spoilt, if some jump cannot be made the last thing
/// that runs.
bool removeJumps(ir::Stmt &block, ir::StmtKind kind, ir::Variable *result = nullptr);

} // namespace brookc::transforms
