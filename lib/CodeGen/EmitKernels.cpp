#include "CodeGen/CodeGen.h"
#include "CodeGen/Descriptor.h"
#include "CodeGen/ElementCode.h"

#include "llvm/ADT/STLExtras.h"

namespace brookc::codegen {
namespace {

std::string printKernel(const transforms::LoweredKernel &kernel, const transforms::Options &options,
                        const Diagnostics &diagnostics) {
  const ArgumentLayout layout(kernel);
  std::string text;
  for (const auto &[target, name] : {std::pair(Target::OpenCL, "opencl"), {Target::CUDA, "cuda"}}) {
    KernelPrinter printer(target, Audience::Runtime, options.contract, diagnostics);
    text += format("const char brk_{0}[] = R\"{0}(\n{1}){0}\";\n\n", name,
                   printElementCode(kernel, layout, printer));
  }
  KernelPrinter printer(Target::Cpp, Audience::Runtime, options.contract, diagnostics);
  text += printElementCode(kernel, layout, printer) + "#include <brook/abi/cpu_driver.inc>\n\n";
  return text + printDescriptor(kernel, layout, printer, diagnostics);
}

} // namespace

EmittedKernels emitKernels(ir::Module &module, llvm::ArrayRef<ir::Function *> kernels,
                           llvm::StringRef unit, const transforms::Options &options,
                           const Diagnostics &diagnostics) {
  EmittedKernels emitted;
  if (kernels.empty())
    return emitted;
  emitted.text = format("#include <brook/abi/cpu_prelude.h>\n"
                        "#include <brook/abi/kernel_info.h>\n\n"
                        "#include <brook/abi/cpu_begin.inc>\n"
                        "namespace brk_{0} {{\nnamespace {{\nnamespace abi = ::brook::abi;\n",
                        unit);
  const auto lowered = transforms::lowerKernels(module, kernels, options, /*findInteriors=*/true);
  for (auto [number, kernel] : llvm::enumerate(lowered)) {
    emitted.text +=
        format("\n// {0}\nnamespace brk_kernel{1} {{\n{2}} // namespace brk_kernel{1}\n",
               quote(kernel.source->name), number, printKernel(kernel, options, diagnostics));
    emitted.descriptors.push_back(format("::brk_{0}::brk_kernel{1}::brk_info", unit, number));
  }
  emitted.text +=
      format("\n} // namespace\n} // namespace brk_{0}\n#include <brook/abi/cpu_end.inc>\n", unit);
  return emitted;
}

} // namespace brookc::codegen
