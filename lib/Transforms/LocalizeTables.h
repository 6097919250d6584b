// NVIDIA's OpenCL leaves out the padding of three-component vectors in constant data, and then
// reads the wrong values. So for OpenCL, and no other target, such tables become local variables.
#pragma once

#include "IR/Module.h"

namespace brookc::transforms {

/// Has each of the lowered functions `roots`, and all that they call, build its own copy of the
/// tables of that kind that it names. It works in place, so other targets must be printed first.
void localizeTables(const std::vector<ir::Function *> &roots, ir::Module &module);

} // namespace brookc::transforms
