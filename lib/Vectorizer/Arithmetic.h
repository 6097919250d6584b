// Brook's operators, conversions and library functions on scalars, in terms of SSA's primitives.
// None of them can trap, so a lane that is not active may compute on anything.
#pragma once

#include "Vectorizer/Builder.h"

namespace brookc::vectorizer {

/// A numeric operator or a comparison.
Node *operate(Builder &builder, Op op, const Nodes &operands);

/// An int holds the value of a narrower type.
Node *convert(Builder &builder, Node *value, Scalar to);

Node *callLibrary(Builder &builder, const ir::Builtin &builtin, Nodes operands);

} // namespace brookc::vectorizer
