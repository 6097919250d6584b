// A kernel as C++, in the terms that <brook/abi/cpu_driver.inc> expects of what comes before it.
#pragma once

#include "Transforms/Lower.h"

namespace brookc::emit {

struct CpuKernel {
  std::string text;
  bool usesDouble = false;
  unsigned sharedSize = 0; ///< Bytes that are enough for a group's shared variables on any target.
};

/// `interior` is null, or a copy of the element function for where the kernel's guards hold. All
/// must have been through the Finishing stage.
CpuKernel printCpuKernel(ir::Module &module, const transforms::LoweredKernel &kernel,
                         ir::Function *interior, bool contract);

} // namespace brookc::emit
