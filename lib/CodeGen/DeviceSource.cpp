#include "CodeGen/DeviceSource.h"

#include "CodeGen/KernelPrinter.h"
#include "Generator/Generator.h"

namespace brookc::codegen {

std::string deviceSource(std::string_view kernel, const schedule::Schedule &schedule,
                         const Dialect &dialect, transforms::Options options) {
  ir::Module module;
  options.localizeTables = dialect.misplacesTables;
  const ir::Function &entry =
      generator::generate(module, transforms::deserialize(kernel, module), schedule, options);
  KernelPrinter printer(dialect, schedule.isWide ? ir::Scalar::Long : ir::Scalar::Int,
                        options.contract, module.lines);
  printer.define(entry);
  return printer.text();
}

std::string overlappedSource(std::string_view name, std::span<const std::string_view> kernels,
                             const schedule::Chain &chain, std::size_t argumentLimit,
                             const Dialect &dialect, transforms::Options options) {
  ir::Module module;
  options.localizeTables = dialect.misplacesTables;
  std::vector<transforms::LoweredKernel> lowered;
  for (const std::string_view kernel : kernels)
    lowered.push_back(transforms::deserialize(kernel, module));
  KernelPrinter printer(dialect, ir::Scalar::Int, options.contract, module.lines);
  printer.define(
      generator::generateOverlapped(module, name, lowered, chain, argumentLimit, options));
  return printer.text();
}

} // namespace brookc::codegen
