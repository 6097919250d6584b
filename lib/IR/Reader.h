// Reads the text that Printer.h writes.
#pragma once

#include "IR/Module.h"

namespace brookc::ir {

/// Adds the definitions in `text` to `module`, and gives its functions in order. A function must
/// follow those that it calls. `//` starts a comment. Throws an InternalError that names the line,
/// if the text is malformed or a function does not verify.
std::vector<Function *> read(std::string_view text, Module &module);

} // namespace brookc::ir
