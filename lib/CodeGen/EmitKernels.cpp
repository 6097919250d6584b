#include "CodeGen/CodeGen.h"
#include "CodeGen/Descriptor.h"
#include "CodeGen/ElementCode.h"
#include "Transforms/LocalizeTables.h"

#include "llvm/ADT/STLExtras.h"

namespace brookc::codegen {
namespace {

std::string embed(llvm::StringRef name, const std::string &code) {
  return format("const char brk_{0}[] = R\"{0}(\n{1}){0}\";\n\n", name, code);
}

/// The text of each kernel.
std::vector<std::string> printKernels(const std::vector<transforms::LoweredKernel> &kernels,
                                      ir::Module &module, const transforms::Options &options,
                                      const Diagnostics &diagnostics) {
  std::vector<std::string> texts;
  for (const transforms::LoweredKernel &kernel : kernels) {
    const ArgumentLayout layout(kernel);
    KernelPrinter cuda(Target::CUDA, Audience::Runtime, options.contract, diagnostics);
    KernelPrinter cpp(Target::Cpp, Audience::Runtime, options.contract, diagnostics);
    texts.push_back(embed("cuda", printElementCode(kernel, layout, cuda)) +
                    printElementCode(kernel, layout, cpp) +
                    "#include <brook/abi/cpu_driver.inc>\n\n");
  }
  transforms::localizeTables(entriesOf(kernels), module);
  for (auto [kernel, text] : llvm::zip(kernels, texts)) {
    const ArgumentLayout layout(kernel);
    KernelPrinter printer(Target::OpenCL, Audience::Runtime, options.contract, diagnostics);
    text.insert(0, embed("opencl", printElementCode(kernel, layout, printer)));
    text += printDescriptor(kernel, layout, printer, diagnostics);
  }
  return texts;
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
  const std::vector<std::string> texts = printKernels(lowered, module, options, diagnostics);
  for (auto [number, kernel] : llvm::enumerate(lowered)) {
    emitted.text +=
        format("\n// {0}\nnamespace brk_kernel{1} {{\n{2}} // namespace brk_kernel{1}\n",
               quote(kernel.source->name), number, texts[number]);
    emitted.descriptors.push_back(format("::brk_{0}::brk_kernel{1}::brk_info", unit, number));
  }
  emitted.text +=
      format("\n} // namespace\n} // namespace brk_{0}\n#include <brook/abi/cpu_end.inc>\n", unit);
  return emitted;
}

} // namespace brookc::codegen
