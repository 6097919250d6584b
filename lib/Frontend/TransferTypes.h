// A transfer copies bytes, so host memory of another scalar type is misread.
#pragma once

#include "Frontend/HostImports.h"

namespace brookc::frontend {

/// Warns if `call` is such a streamRead or streamWrite, or the method that does the same.
void checkTransferTypes(const clang::CallExpr &call, Program &program, HostImports &imports);

} // namespace brookc::frontend
