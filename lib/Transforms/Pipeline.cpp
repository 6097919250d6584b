#include "Transforms/Pipeline.h"

#include "IR/Printer.h"
#include "IR/Verifier.h"
#include "Support/InternalError.h"
#include "Support/Text.h"

#include <cstdio>

namespace brookc::transforms {
namespace {

using namespace ir;
using FunctionPass = void (*)(Function &, const PassContext &);

constexpr bool onlyForDevices = true;

template <FunctionPass run> void onRoots(std::span<Function *> roots, const PassContext &context) {
  for (Function *root : roots)
    run(*root, context);
}

template <FunctionPass run> void onEach(std::span<Function *> roots, const PassContext &context) {
  std::vector<Function *> functions = reachableFrom(roots);
  onRoots<run>(functions, context);
}

std::string findFault(const Function &function, const Pass &pass) {
  std::string broken = verify(function);
  if (!pass.removes.empty())
    forEachExpr(function.body, [&](const Expr &expr) {
      if (contains(pass.removes, expr.op))
        broken = format("'{}' is left", infoOf(expr.op).name);
    });
  return broken;
}

} // namespace

std::span<const Pass> allPasses() {
  // It is never destroyed, because libbrook may generate a kernel during exit.
  static const auto &passes = *new std::vector<Pass>{
      {"specialize-calls", Stage::Specialization, specializeCalls},
      {"pass-positions", Stage::Lowering, onEach<passPositions>, {Op::Instance, Op::IndexOf}},
      {"convert-subscripts", Stage::Lowering, onEach<convertSubscripts>},
      {"legacy-multiply", Stage::Lowering, onEach<useLegacyMultiply>},
      {"track-nans", Stage::Lowering, onRoots<trackNaNs>},
      {"insert-checks", Stage::Lowering, onEach<insertChecks>, {Op::Assert}},
      {"sequence-effects", Stage::Lowering, onEach<sequenceEffects>, {Op::OldValue}},
      {"lower-discard", Stage::Lowering, onEach<lowerDiscard>},
      {"contract-multiplies", Stage::Lowering, onEach<contractMultiplies>},
      {"prove-ranges", Stage::Lowering, onEach<proveRanges>},
      {"predicate-spares", Stage::Lowering, onRoots<predicateSpares>},
      {"hoist-shared", Stage::Lowering, onRoots<hoistShared>},
      {"lower-log", Stage::Logging, lowerLog, {Op::Printf, Op::Fault}},
      {"inline-calls", Stage::Optimization, onRoots<inlineCalls>},
      {"remove-continues", Stage::Optimization, onRoots<removeContinues>},
      {"rotate-loops", Stage::Optimization, onRoots<rotateLoops>},
      {"assume-facts", Stage::Optimization, onRoots<assumeFacts>},
      {"remove-dead-code", Stage::Optimization, onRoots<removeDeadCode>},
      {"unroll-loops", Stage::Optimization, onRoots<unrollLoops>},
      {"privatize-scatters", Stage::Privatization, onRoots<privatizeScatters>},
      {"expand-loops", Stage::Cooperation, onRoots<expandLoops>},
      {"split-gathers", Stage::Cooperation, onRoots<splitGathers>},
      {"inspect-loops", Stage::Cooperation, onRoots<inspectLoops>},
      {"sink-conditions", Stage::Cooperation, onRoots<sinkConditions>},
      {"stage-gathers", Stage::Cooperation, onRoots<stageGathers>},
      {"spread-rounds", Stage::Cooperation, onRoots<spreadRounds>},
      {"unroll-and-jam", Stage::Tiling, onRoots<unrollAndJam>},
      {"localize-tables", Stage::Finishing, localizeTables, {}, onlyForDevices},
      {"limit-unrolling", Stage::Finishing, onEach<limitUnrolling>, {}, onlyForDevices},
      {"replace-loop-tests", Stage::Finishing, onEach<replaceLoopTests>, {}, onlyForDevices},
      {"hide-counters", Stage::Finishing, hideCounters, {}, onlyForDevices},
      {"hide-clamps", Stage::Finishing, hideClamps, {}, onlyForDevices},
      {"hide-constants", Stage::Finishing, hideConstants, {}, onlyForDevices},
      {"bound-subscripts", Stage::Finishing, onEach<boundSubscripts>, {Op::InRange}},
      {"observe-accesses", Stage::Instrumentation, onEach<observeAccesses>},
      {"expose-variables", Stage::Instrumentation, exposeVariables},
      {"generate",
       Stage::Generation,
       [](std::span<Function *>, const PassContext &) {},
       {},
       onlyForDevices},
  };
  return passes;
}

const Pass *findPass(std::string_view name) {
  const auto pass = std::ranges::find(allPasses(), name, &Pass::name);
  return pass == allPasses().end() ? nullptr : &*pass;
}

void runPass(const Pass &pass, std::span<Function *> roots, const PassContext &context) {
  pass.run(roots, context);
  const std::vector<Function *> functions = reachableFrom(roots);
  for (const Function *function : functions)
    if (const std::string broken = findFault(*function, pass); !broken.empty())
      throw InternalError(
          format("internal error in kernel '{}' after {}: {}", function->name, pass.name, broken));
  if (context.options.printAfter == pass.name)
    std::fputs(print(functions).c_str(), stderr);
}

void runStage(Stage stage, std::span<Function *> roots, const PassContext &context) {
  for (const Pass &pass : allPasses())
    if (pass.stage == stage)
      runPass(pass, roots, context);
}

} // namespace brookc::transforms
