// The names that a kernel cannot keep when it is exported or debugged.
#pragma once

#include <string_view>

namespace brookc::emit {

/// A keyword, type or macro of OpenCL C or CUDA, or a name that generated code uses.
bool isReservedWord(std::string_view name);

/// A keyword of C++, or a name that generated code uses.
bool isReservedOnCpu(std::string_view name);

/// A function of OpenCL C's library. A variable may hide one; a function may not redefine it.
bool isLibraryFunction(std::string_view name);

} // namespace brookc::emit
