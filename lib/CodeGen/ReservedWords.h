// The names that an exported kernel cannot keep.
#pragma once

#include "llvm/ADT/StringRef.h"

namespace brookc::codegen {

/// A keyword, type or macro of OpenCL C or CUDA, or a name that generated code uses.
bool isReservedWord(llvm::StringRef name);

/// A function of OpenCL C's library. A variable may hide one; a function may not redefine it.
bool isLibraryFunction(llvm::StringRef name);

} // namespace brookc::codegen
