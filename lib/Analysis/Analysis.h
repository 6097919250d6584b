// Stream lifetime analysis: warns about misuse, and plans early release and fusion.
//
// It changes no host code. It only asks for hints to the runtime to be added before statements.
// Flow.h shows how the work is divided.
#pragma once

#include "Frontend/Program.h"
#include "Transforms/Options.h"

namespace brookc::analysis {

struct Options {
  bool earlyRelease = true; ///< -fno-early-release
  bool drawCharts = false;  ///< --emit=lifetimes
};

struct Plan {
  std::vector<frontend::Insertion> insertions;
  std::string charts;
};

Plan analyse(const frontend::Program &program, const Options &options,
             const transforms::Options &kernelOptions);

} // namespace brookc::analysis
