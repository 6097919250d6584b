#include "Transforms/Lower.h"

#include "IR/Effects.h"
#include "IR/Printer.h"
#include "IR/Verifier.h"
#include "Transforms/Passes.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/Twine.h"
#include "llvm/Support/ErrorHandling.h"

namespace brookc::transforms {
namespace {

using namespace ir;

struct Pass {
  llvm::StringRef name;
  void (*run)(Function &, const PassContext &);
  bool takesWholeKernel = false; ///< It is given only kernels, and rewrites their helpers too.
};

const Pass leadingPasses[] = {
    {"pass-positions", passPositions},
    {"convert-subscripts", convertSubscripts},
    {"legacy-multiply", useLegacyMultiply},
    {"track-nans", trackNaNs, /*takesWholeKernel=*/true},
    {"insert-checks", insertChecks},
    {"sequence-effects", sequenceEffects},
    {"lower-discard", lowerDiscard},
    {"contract-multiplies", contractMultiplies},
    {"prove-ranges", proveRanges},
    {"predicate-spares", predicateSpares, /*takesWholeKernel=*/true},
};
// Interiors are found between the two, while subscripts are still as the user wrote them.
const Pass finalPass = {"bound-subscripts", boundSubscripts};

using FunctionList = llvm::SetVector<Function *>;

void requireValid(const Function &function, llvm::StringRef stage) {
  if (const std::string broken = verify(function); !broken.empty())
    llvm::report_fatal_error("internal error in kernel '" + function.name + "' after " + stage +
                                 ": " + broken,
                             /*gen_crash_diag=*/false);
}

void run(const Pass &pass, const FunctionList &functions, const PassContext &context) {
  for (Function *function : functions) {
    if (!pass.takesWholeKernel)
      pass.run(*function, context);
    requireValid(*function, pass.name);
    if (context.options.printAfter == pass.name)
      print(*function, llvm::errs());
  }
}

/// Gives the functions that the kernels have afterwards.
FunctionList runOnKernels(const Pass &pass, const std::vector<LoweredKernel> &kernels,
                          const PassContext &context) {
  FunctionList functions;
  for (Function *root : entriesOf(kernels)) {
    pass.run(*root, context);
    for (Function *function : reachableFrom(*root))
      functions.insert(function);
  }
  return functions;
}

/// Parts a reduction into the function that makes an operand and the one that combines two.
LoweredKernel splitRoles(const Function &source, Function &copy) {
  LoweredKernel kernel{.source = &source, .parameters = copy.parameters};
  if (!copy.reducer) {
    (copy.isReduction ? kernel.combine : kernel.element) = &copy;
    return kernel;
  }
  kernel.element = &copy;
  kernel.combine = std::exchange(copy.reducer, nullptr);
  llvm::erase_if(copy.parameters,
                 [](Variable *variable) { return variable->role == Role::Reduce; });
  copy.parameters.push_back(copy.reducedValue);
  return kernel;
}

/// Whether the kernel's only effect is on its own element of each output.
bool isPlainMap(const LoweredKernel &kernel) {
  const auto isSpecial = [](const Variable *parameter) {
    return llvm::is_contained({Role::Scatter, Role::Vout, Role::Discarded}, parameter->role);
  };
  return !kernel.combine && !kernel.source->groupSize &&
         llvm::none_of(kernel.element->parameters, isSpecial) &&
         !containsOp(*kernel.element, Op::Printf) && !containsOp(*kernel.element, Op::Fault);
}

} // namespace

std::vector<LoweredKernel> lowerKernels(Module &module, llvm::ArrayRef<Function *> kernels,
                                        const Options &options, bool findInteriors) {
  const PassContext context{module, options};
  std::vector<LoweredKernel> lowered;
  FunctionList functions;
  for (auto [source, copy] : llvm::zip(kernels, specializeCalls(context, kernels))) {
    for (Function *function : reachableFrom(*copy))
      if (functions.insert(function))
        requireValid(*function, "type checking");
    for (Variable *parameter : copy->parameters)
      parameter->keepsOldValue =
          parameter->role == Role::Output && keepsOldValue(*copy, *parameter);
    lowered.push_back(splitRoles(*source, *copy));
  }

  for (const Pass &pass : leadingPasses) {
    if (pass.takesWholeKernel)
      functions = runOnKernels(pass, lowered, context);
    run(pass, functions, context);
  }
  for (LoweredKernel &kernel : lowered) {
    if (findInteriors && isPlainMap(kernel))
      kernel.interior = findInterior(*kernel.element, module);
    if (!kernel.interior)
      continue;
    tileInterior(*kernel.interior, module);
    functions.insert(kernel.interior->element);
    if (kernel.interior->tile)
      functions.insert(kernel.interior->tile);
  }
  run(finalPass, functions, context);
  return lowered;
}

std::vector<Function *> entriesOf(const std::vector<LoweredKernel> &kernels) {
  std::vector<Function *> entries;
  for (const LoweredKernel &kernel : kernels) {
    entries.insert(entries.end(), {kernel.element, kernel.combine});
    if (kernel.interior)
      entries.insert(entries.end(), {kernel.interior->element, kernel.interior->tile});
  }
  std::erase(entries, nullptr);
  return entries;
}

std::vector<llvm::StringRef> passNames() {
  std::vector<llvm::StringRef> names;
  for (const Pass &pass : leadingPasses)
    names.push_back(pass.name);
  names.push_back(finalPass.name);
  return names;
}

} // namespace brookc::transforms
