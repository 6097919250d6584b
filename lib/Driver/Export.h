// --emit=cuda and --emit=opencl.
#pragma once

#include "Driver/Pipeline.h"
#include "Emit/ExportedFile.h"

namespace brookc::driver {

/// Edits the kernels' text. If a flag or a construct needs more than edits, it says so, and prints
/// the kernels from the IR.
emit::Export exportKernels(frontend::Program &program, const Options &options);

} // namespace brookc::driver
