// What -g needs in order to give kernels the user's own lines and names.
#pragma once

#include "CodeGen/Dialect.h"
#include "IR/Module.h"
#include "Support/Diagnostics.h"

namespace brookc::emit {

/// The line of each function, statement and expression.
LineTable findLines(const ir::Module &module, const Diagnostics &diagnostics);

/// C++ that keeps the user's names, and whose functions are not optimised.
const codegen::Dialect &debuggableDialect();

/// `text`, with any macro suspended that has a name of the module's.
std::string withoutMacros(const ir::Module &module, const std::string &text);

} // namespace brookc::emit
