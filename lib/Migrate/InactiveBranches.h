// The branches of #if that the preprocessor skipped. Nothing has checked them, so they stay as they
// are, and any that may need an edit gets an #error that fires when it is turned on.
#pragma once

#include "Migrate/Unit.h"

namespace brookc::migrate {

/// Those inside a kernel. One that only does arithmetic on the kernel's scalars is migrated.
void editInactiveBranches(Unit &unit, const frontend::KernelDeclaration &kernel, FileEdits &edits);

/// Those that define a macro, a type or a constant which a kernel uses. If they `reachKernels`, one
/// may give a macro another number. Call it once the kernels are edited.
void noteInactiveDefinitions(const Unit &unit, bool reachKernels, Notes &notes);

/// The conditions that test a macro of the target's compiler.
void noteChangedConditions(const frontend::Program &program, const Target &target, Notes &notes);

/// Those in host code that declare kernels or streams.
void noteInactiveBrook(const frontend::Program &program, Notes &notes);

} // namespace brookc::migrate
