// Builds whole device kernels, as IR, from a lowered kernel and a Schedule. It serves brookc, for
// the plain kernels of a translated file and for --emit, and libbrook, for every other schedule.
//
//   lowered kernel --optimise--> element functions --+
//                                                    +--> entry --> CodeGen prints it
//   Schedule --------------------> a skeleton -------+
#pragma once

#include "Generator/Library.h"
#include "Schedule/Chain.h"
#include "Schedule/Schedule.h"
#include "Transforms/Lower.h"

namespace brookc::generator {

/// The schedule that is right for every launch, on a device that takes `argumentLimit` bytes.
schedule::Schedule plainSchedule(const transforms::LoweredKernel &kernel,
                                 std::size_t argumentLimit);

/// The entry that libbrook launches. It takes a buffer for each slot, then a source, a target and a
/// log, then the argument block. The kernel's functions are changed, so `module` serves only once.
ir::Function &generate(ir::Module &module, const transforms::LoweredKernel &kernel,
                       const schedule::Schedule &schedule, const transforms::Options &options);

/// The same for a chain that has an Overlap, with one of `kernels` for each call. Its arguments are
/// those of transforms::parametersOf. Each stream has fewer than 2^31 elements.
ir::Function &generateOverlapped(ir::Module &module, std::string_view name,
                                 std::span<const transforms::LoweredKernel> kernels,
                                 const schedule::Chain &chain, std::size_t argumentLimit,
                                 const transforms::Options &options);

/// An entry that needs no runtime: docs/exporting.md describes its parameters.
/// Operands that one thread of an exported reduction folds in one pass.
constexpr unsigned exportedRunLength = 64;

/// `shape` is the struct of four ints that the exported file defines. The kernel's functions must
/// have been through the Finishing stage.
ir::Function *generateExport(ir::Module &module, Library &library, const ir::Record &shape,
                             const transforms::LoweredKernel &kernel);

} // namespace brookc::generator
