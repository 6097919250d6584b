#include "CodeGen/CodeGen.h"
#include "CodeGen/ExportedEntry.h"
#include "IR/Printer.h"
#include "Transforms/LocalizeTables.h"

#include "llvm/ADT/STLExtras.h"

namespace brookc::codegen {

using namespace ir;
using transforms::LoweredKernel;

namespace {

const char *const openCLPreface =
    R"(// Brook kernels as OpenCL C 1.2. Build with -cl-fp32-correctly-rounded-divide-sqrt.
//
// Each kernel NAME has an entry NAME_kernel, to be run over one dimension with a work-item for each
// element of `shape`. Streams are packed, row-major arrays, and a brk_shape is four ints, x first.
// Inputs have the launch's shape, and a gather must not overlap an output.

)";

const char *const cudaPreface = R"(// Brook kernels as CUDA.
//
// Each kernel NAME has a host function launch_NAME. Streams are packed, row-major arrays in device
// memory, and a brk_shape lists extents x first: brk_shape{width, height}. Inputs have the launch's
// shape, and a gather must not overlap an output.

#include <cstdio>
#include <cuda_runtime.h>
)";

std::string exportIR(const Module &module) {
  std::string text;
  llvm::raw_string_ostream out(text);
  for (const Function &function : module.functions)
    if (function.isDefined)
      print(function, out << (text.empty() ? "" : "\n"));
  return text;
}

} // namespace

std::string exportKernels(Module &module, ExportFormat format, const transforms::Options &options,
                          const Diagnostics &diagnostics) {
  if (format == ExportFormat::IR)
    return exportIR(module);

  std::vector<Function *> kernels;
  bool hasVout = false;
  for (Function &function : module.functions) {
    if (!function.isDefined || !function.hasHostEntry || function.reducer)
      continue;
    kernels.push_back(&function);
    hasVout |= llvm::any_of(function.parameters, [](auto *one) { return one->role == Role::Vout; });
  }
  // Products and sums stay as they were written, for the target's compiler to contract.
  transforms::Options plain = options;
  plain.contract = false;

  const bool isCuda = format == ExportFormat::CUDA;
  KernelPrinter printer(isCuda ? Target::CUDA : Target::OpenCL, Audience::Person, plain.contract,
                        diagnostics);
  const auto lowered = lowerKernels(module, kernels, plain, /*findInteriors=*/false);
  if (!isCuda)
    transforms::localizeTables(entriesOf(lowered), module);
  for (const LoweredKernel &kernel : lowered)
    (kernel.combine ? exportReduction : exportMap)(printer, kernel);
  if (!isCuda)
    return openCLPreface + printer.text();
  return cudaPreface +
         std::string(hasVout ? "#include <thrust/execution_policy.h>\n#include <thrust/scan.h>\n"
                             : "") +
         "\nnamespace brook_kernels {\n\n" + printer.text() + "} // namespace brook_kernels\n";
}

} // namespace brookc::codegen
