// A kernel keeps the macros that brookc saw. Were the C++ compiler to see others, host code and
// kernel would disagree in silence, so the output tests each one where the kernel used it.
#pragma once

#include "Frontend/Program.h"
#include "Frontend/TokenFilter.h"

namespace brookc::rewrite {

/// Adds the tests to the edits of the kernel's tokens.
void checkMacros(const frontend::Program &program, const frontend::KernelDeclaration &kernel,
                 frontend::TokenEdits &edits);

} // namespace brookc::rewrite
