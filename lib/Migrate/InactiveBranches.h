// The branches of #if that the preprocessor skipped. Nothing has checked them, so they stay as they
// are, and any that may need an edit gets an #error that fires when it is turned on.
#pragma once

#include "Migrate/Unit.h"

namespace brookc::migrate {

/// Those inside a kernel. One that only does arithmetic on the kernel's scalars is migrated.
void editInactiveBranches(Unit &unit, const frontend::KernelDeclaration &kernel, FileEdits &edits);

/// Those that define a macro, a type or a constant which a kernel uses. If they `reachKernels`, one
/// may give a macro another number. Call it once the kernels are edited. Gives the macros that the
/// kernels use and that must keep their definitions.
std::set<std::string> noteInactiveDefinitions(const Unit &unit, bool reachKernels, Notes &notes);

/// The macros that the conditions in `source` test, other than include guards. A build may set
/// them.
std::set<std::string> testedMacros(llvm::StringRef source);
/// Those of all the program's files, and the macros that a skipped branch defines.
std::set<std::string> configurableMacros(const frontend::Program &program);

/// The conditions that test a macro of the target's compiler.
void noteChangedConditions(const frontend::Program &program, const Target &target, Notes &notes);

/// Those in host code that declare kernels or streams.
void noteInactiveBrook(const frontend::Program &program, Notes &notes);

} // namespace brookc::migrate
