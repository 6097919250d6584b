// Writes the constant tables of <brook/abi/kernel_info.h>, which tell libbrook about a kernel.
#pragma once

#include "CodeGen/ArgumentLayout.h"
#include "CodeGen/KernelPrinter.h"

namespace brookc::codegen {

/// Defines `brk_info`, after the kernel's `brk_entries`, `brk_opencl` and `brk_cuda`. `printer` is
/// one that has printed the kernel.
std::string printDescriptor(const transforms::LoweredKernel &kernel, const ArgumentLayout &layout,
                            const KernelPrinter &printer, const Diagnostics &diagnostics);

} // namespace brookc::codegen
