// Edits host code: stream declarations, and what the target's vector types do not allow.
#pragma once

#include "Frontend/Program.h"
#include "Migrate/Target.h"
#include "Migrate/TokenEditor.h"

namespace brookc::migrate {

/// Makes the edits that turn Brook's declarations, and old C, into C++. With `zeroesStructs`, a
/// struct with a vector in it is declared with `{}`.
void editHostSyntax(const frontend::Program &program, TokenEditor &editor, bool zeroesStructs);

/// Notes the declarations and macros whose names the target or the support header needs.
void noteTakenNames(const frontend::Program &program, const Target &target, bool hasDeviceCode,
                    Notes &notes);

/// Notes each use of libbrook that is not among `offered`, and each test for an error.
void noteMissingApi(const frontend::Program &program, llvm::StringRef runtimeIncludeDir,
                    const llvm::StringSet<> &offered, Notes &notes);

} // namespace brookc::migrate
