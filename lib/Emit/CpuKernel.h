// A kernel as C++: plainly, one instance at a time, and in vector lanes.
#pragma once

#include "Schedule/Schedule.h"
#include "Transforms/Lower.h"

namespace brookc::emit {

/// The CPU has no compiler at run time, so a kernel gets copies that assume all that is likely.
struct CpuVersions {
  CpuVersions(ir::Module &module, const transforms::LoweredKernel &kernel,
              const schedule::Traits &traits, const transforms::Options &options);

  ir::Function *interior = nullptr; ///< For where the guards hold.
  ir::Function *tile = nullptr;     ///< The same, for several rows at once.
  unsigned tileRows = 0, stripWidth = 0;
  std::string guards;   ///< Defines `brk_guards`.
  std::string obstacle; ///< What keeps it out of lanes. Completes "it ...".
};

struct CpuKernel {
  std::string text; ///< Defines `brk_entries`.
  bool usesDouble = false;
  unsigned sharedSize = 0; ///< Bytes that are enough for a group's shared variables on any target.
  bool isVectorized = false;
  std::string remark; ///< How it runs in lanes, or else why it does not.
};

/// All the functions of `kernel` and `versions` must have been through the Finishing stage.
CpuKernel printCpuKernel(const ir::Function &source, const transforms::LoweredKernel &kernel,
                         const CpuVersions &versions, const transforms::Options &options,
                         const LineTable &lines);

} // namespace brookc::emit
