// What kernels and expressions do besides computing a value. Every query looks through calls.
#pragma once

#include "IR/Module.h"

namespace brookc::ir {

/// Whether `function`, or anything that it calls, has a node that satisfies `test`.
bool containsExpr(const Function &function, const std::function<bool(const Expr &)> &test);
bool containsOp(const Function &function, Op op);
bool containsStmt(const Function &function, StmtKind kind);

/// Whether `function` may assign to any part of `parameter`.
bool mayWrite(const Function &function, const Variable &parameter);

/// Whether what `output` held before can matter: some path reads a part of it before assigning
/// that part, or leaves a part unassigned.
bool keepsOldValue(const Function &function, const Variable &output);

/// Whether some path may read a part of `local` before assigning it, and so see its initial zero.
bool mayReadUnassigned(const Function &function, const Variable &local);

/// Whether a call does more than give a result: writes through a parameter or to shared memory,
/// prints, reports, pushes, discards or waits at a barrier.
bool hasEffects(const Function &function);

using VariableSet = std::unordered_set<const Variable *>;

/// Adds the variables that `expr` may assign to, directly or as arguments.
void collectWrites(const Expr &expr, VariableSet &written);
VariableSet writesIn(const Stmt &stmt);

} // namespace brookc::ir
