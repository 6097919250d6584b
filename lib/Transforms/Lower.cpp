#include "Transforms/Lower.h"

#include "IR/Effects.h"
#include "IR/Printer.h"
#include "IR/Reader.h"
#include "Support/InternalError.h"
#include "Transforms/Pipeline.h"

namespace brookc::transforms {

using namespace ir;

std::vector<Function *> rootsOf(std::span<const LoweredKernel> kernels) {
  std::vector<Function *> roots;
  for (const LoweredKernel &kernel : kernels)
    for (Function *root : {kernel.element, kernel.combine})
      if (root)
        roots.push_back(root);
  return roots;
}

std::vector<LoweredKernel> lowerKernels(Module &module, std::span<Function *const> kernels,
                                        const Options &options) {
  const PassContext context{module, options};
  std::vector<Function *> copies(kernels.begin(), kernels.end());
  runStage(Stage::Specialization, copies, context);
  std::vector<LoweredKernel> lowered;
  for (Function *copy : copies) {
    for (auto [argument, parameter] : enumerate(copy->parameters)) {
      parameter->argument = argument;
      parameter->keepsOldValue =
          parameter->role == Role::Output && keepsOldValue(*copy, *parameter);
    }
    LoweredKernel &kernel = lowered.emplace_back(copy->parameters);
    (copy->isReduction ? kernel.combine : kernel.element) = copy;
  }
  std::vector<Function *> roots = rootsOf(lowered);
  runStage(Stage::Lowering, roots, context);
  return lowered;
}

/// The roots come last.
std::string serialize(const LoweredKernel &kernel, const LineTable &lines) {
  const std::vector<Function *> roots = rootsOf({&kernel, 1});
  std::vector<Function *> functions = reachableFrom(roots);
  std::erase_if(functions, [&](Function *one) { return contains(roots, one); });
  functions.insert(functions.end(), roots.begin(), roots.end());
  return print(functions, lines);
}

LoweredKernel deserialize(std::string_view text, Module &module) {
  const std::vector<Function *> functions = read(text, module);
  if (functions.empty())
    throw InternalError("the IR has no kernel");
  LoweredKernel kernel;
  Function *last = functions.back();
  (last->isReduction ? kernel.combine : kernel.element) = last;
  const auto isComputed = [](const Variable *parameter) {
    return parameter->role == Role::Input && !parameter->argument;
  };
  if (last->isReduction && functions.size() > 1 &&
      std::ranges::any_of(last->parameters, isComputed))
    kernel.element = functions.end()[-2];

  for (const Function *root : rootsOf({&kernel, 1})) {
    for (Variable *parameter : root->parameters) {
      if (const std::optional<unsigned> argument = parameter->argument) {
        kernel.parameters.resize(std::max<std::size_t>(kernel.parameters.size(), *argument + 1));
        kernel.parameters[*argument] = parameter;
      }
    }
  }
  if (contains(kernel.parameters, nullptr))
    throw InternalError("the kernel in the IR lacks an argument");
  return kernel;
}

} // namespace brookc::transforms
