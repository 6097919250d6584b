// The host functions, launch_NAME, that queue exported kernels.
#pragma once

#include "IR/Module.h"

namespace brookc::emit {

/// An entry has a parameter for each of its kernel's, after which a gather or scatter has its shape
/// and a vout its offsets. Then come the launch's shape, and for a reduction its block.
struct EntrySignature {
  std::string kernel, entry;
  std::vector<ir::Variable *> parameters; ///< The kernel's.
  unsigned groupSize = 0;
  std::vector<std::string> declarations, names; ///< The entry's.

  bool has(ir::Role role) const {
    return std::ranges::find(parameters, role, &ir::Variable::role) != parameters.end();
  }
};

struct CudaLauncher {
  std::string prototype, definition;
};

CudaLauncher cudaLauncher(const EntrySignature &signature);

/// An inline function of C++, which needs `openCLLaunchSupport`.
std::string openCLLauncher(const EntrySignature &signature);
extern const char *const openCLLaunchSupport;

} // namespace brookc::emit
