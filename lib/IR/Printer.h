// Prints the IR as stable text: one statement to a line, with every type and conversion shown.
#pragma once

#include "IR/Module.h"

#include "llvm/Support/raw_ostream.h"

namespace brookc::ir {

void print(const Function &function, llvm::raw_ostream &out);

/// The shortest digits that read back as a finite real literal, with a point or an exponent.
std::string digitsOf(const Expr &literal);

} // namespace brookc::ir
