// How the host holds a kernel's arguments, where lowering and the generator must agree with it.
#pragma once

#include "IR/Type.h"

#include "brook/abi/kernel_info.h"

namespace brookc::ir {

/// The struct {float from[4], to[4]; int rank} that stands for an iterator.
Type iteratorBoundsType();

/// A bool is a UChar.
brook::abi::Scalar abiScalarOf(const Type &type);

} // namespace brookc::ir
