// Writes what libbrook's drivers need of a kernel. runtime/drivers/README.md is the contract.
#pragma once

#include "CodeGen/ArgumentLayout.h"
#include "CodeGen/KernelPrinter.h"

namespace brookc::codegen {

/// Whether the kernel's result, or what it logs, depends on where an element is.
bool usesPosition(const transforms::LoweredKernel &kernel);

std::string printElementCode(const transforms::LoweredKernel &kernel, const ArgumentLayout &layout,
                             KernelPrinter &printer);

} // namespace brookc::codegen
