// Stream lifetime analysis: warns about misuse, and plans early release and fusion.
//
// It changes no host code. It only asks for calls into the runtime to be added before statements,
// and for fused kernels to be emitted. Flow.h shows how the work is divided.
#pragma once

#include "Frontend/Program.h"
#include "Transforms/Fuse.h"

namespace brookc::analysis {

struct Options {
  bool fuse = true;         ///< -fno-fuse
  bool earlyRelease = true; ///< -fno-early-release
  bool drawCharts = false;  ///< --emit=lifetimes
};

struct Plan {
  std::vector<frontend::Insertion> insertions;
  std::vector<transforms::Fusion> fusions; ///< Their kernels have been added to the module.
  std::string charts;
};

/// `unit` is the identifier that keeps this file's names apart from another translated file's.
Plan analyse(const frontend::Program &program, llvm::StringRef unit, const Options &options,
             const transforms::Options &kernelOptions);

} // namespace brookc::analysis
