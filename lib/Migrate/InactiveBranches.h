// The branches of #if that the preprocessor skipped. Nothing has checked them, so they stay as they
// are, and any that may need an edit gets an #error that fires when it is turned on.
#pragma once

#include "Migrate/Unit.h"

namespace brookc::migrate {

/// Those inside a kernel. One that only does arithmetic on the kernel's scalars is migrated.
void editInactiveBranches(Unit &unit, const frontend::KernelDeclaration &kernel, FileEdits &edits);

/// Those in host code that declare kernels or streams.
void noteInactiveBrook(const frontend::Program &program, Notes &notes);

} // namespace brookc::migrate
