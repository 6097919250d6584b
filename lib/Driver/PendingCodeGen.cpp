// Stands in for lib/CodeGen until that exists. Kernels translated with it cannot be launched.
#include "CodeGen/CodeGen.h"

namespace brookc::codegen {

EmittedKernels emitKernels(ir::Module &, llvm::ArrayRef<ir::Function *> kernels,
                           llvm::StringRef unit, const transforms::Options &, const Diagnostics &) {
  return {"static const ::brook::abi::KernelInfo " + unit.str() + " = {};\n",
          std::vector<std::string>(kernels.size(), "::" + unit.str())};
}

std::string exportKernels(ir::Module &, ExportFormat, const transforms::Options &,
                          const Diagnostics &) {
  return "#error no code generator\n";
}

} // namespace brookc::codegen
