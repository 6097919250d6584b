// The commands that start other programs. Each returns an exit status.
#pragma once

#include "Driver/Installation.h"
#include "Driver/Pipeline.h"

#include "llvm/ADT/ArrayRef.h"

namespace brookc::driver {

/// Translates, compiles with $CXX and $CXXFLAGS in a temporary folder, and runs the result.
int translateAndRun(Options options, llvm::ArrayRef<std::string> arguments,
                    const Installation &installation);

int listDevices(const Installation &installation);

} // namespace brookc::driver
