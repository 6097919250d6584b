// The constant data by which libbrook knows a kernel: see <brook/abi/kernel_info.h>.
#pragma once

#include "Emit/CpuKernel.h"
#include "Schedule/Schedule.h"
#include "Support/Diagnostics.h"

#include <map>

namespace brookc::emit {

/// What is learnt of a kernel before its functions are finished for the CPU.
struct KernelAnalysis {
  std::uint64_t cost = 0;
  bool usesPosition = false;
  bool dependsOnOrder = false;
  std::map<unsigned, unsigned> reaches;     ///< Of its gathers, by argument.
  std::map<unsigned, ir::Op> accumulations; ///< Into its scatters, by argument.
};

struct KernelFacts {
  const ir::Function &source;
  const transforms::LoweredKernel &kernel;
  const CpuKernel &cpu;
  const KernelAnalysis &analysis;
  const transforms::Options &options;
  std::size_t siteCount; ///< In the whole file.
  unsigned number;       ///< Among the file's kernels,
  unsigned kernelCount;  ///< of which there are this many.
};

/// Defines `brk_info`. It refers to `brk_ir`, `brk_opencl`, `brk_cuda` and `brk_entries`, and to
/// the file's `brk_sites` and `brk_kernels`.
std::string printDescriptor(const KernelFacts &facts, const Diagnostics &diagnostics);

/// Tells libbrook that a kernel uses doubles, before any of the program's constructors can run.
std::string printDoublesAnnouncement(std::string_view descriptor);

/// Has libbrook run the calls that wait, before the file's kernels are unloaded.
std::string printUnloading();

/// Defines `brk_guards`, of the facts that are likely to hold.
std::string printGuards(const schedule::Traits &traits);

/// Defines `brk_sites`, if there are any. Each is a Printf, a Fault, or an access to be observed.
std::string printLogSites(std::span<const ir::Expr> sites, const Diagnostics &diagnostics);

} // namespace brookc::emit
