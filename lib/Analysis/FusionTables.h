// Writes the constant brook::abi::Fusion tables that the added calls to beginFusion name.
#pragma once

#include "Transforms/Fuse.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/DenseMap.h"

namespace brookc::analysis {

/// For each kernel, the qualified name of its `const brook::abi::KernelInfo`.
using Descriptors = llvm::DenseMap<const ir::Function *, std::string>;

std::string fusionTableName(llvm::StringRef unit, unsigned index);

/// C++ that goes at file scope, after the descriptors and before all host text.
std::string emitFusionTables(llvm::ArrayRef<transforms::Fusion> fusions,
                             const Descriptors &descriptors, llvm::StringRef unit);

} // namespace brookc::analysis
