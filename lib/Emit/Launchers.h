// The host function, launch_NAME, that queues an exported CUDA kernel.
#pragma once

#include "CodeGen/KernelPrinter.h"
#include "Generator/Generator.h"

namespace brookc::emit {

/// Appends it to the printer's unit, after the entry.
void printLauncher(codegen::KernelPrinter &printer, const transforms::LoweredKernel &kernel,
                   const generator::ExportedEntry &entry);

} // namespace brookc::emit
