#include "CodeGen/DeviceSource.h"
#include "Emit/Debugging.h"
#include "Emit/Descriptor.h"
#include "Emit/Emit.h"
#include "Generator/Frame.h"
#include "Generator/Generator.h"
#include "IR/Effects.h"
#include "IR/Places.h"
#include "Schedule/Overlap.h"
#include "Support/Text.h"
#include "Transforms/Atomics.h"
#include "Transforms/Cost.h"
#include "Transforms/Optimize.h"
#include "Transforms/Pipeline.h"
#include "Transforms/Stencil.h"

namespace brookc::emit {
namespace {

using transforms::LoweredKernel;
using transforms::Stage;

/// Defines a string. No name or literal of the user's can end it, since a kernel that has been
/// through the Logging stage has no strings left.
std::string defineText(const char *name, const std::string &text) {
  return format("const char brk_{0}[] = R\"{0}(\n{1}){0}\";\n\n", name, text);
}

bool isOnlyForDevices(std::string_view name) {
  const transforms::Pass *pass = transforms::findPass(name);
  return pass && pass->isOnlyForDevices;
}

/// The IR, and the plain kernels that come of it.
std::string printDeviceKernels(const LoweredKernel &kernel, const transforms::Options &options,
                               const LineTable &lines) {
  const std::string text = transforms::serialize(kernel, lines);
  const auto plain = [&](const codegen::Dialect &dialect, std::size_t argumentLimit) {
    // A pass is dumped once: with the CPU's functions, unless it does its work only for devices.
    transforms::Options own = options;
    if (!dialect.misplacesTables || !isOnlyForDevices(own.printAfter))
      own.printAfter.clear();
    return codegen::deviceSource(text, generator::plainSchedule(kernel, argumentLimit), dialect,
                                 own);
  };
  std::string definitions =
      defineText("cuda", plain(codegen::cudaDialect(), schedule::leastCudaArguments));
  definitions +=
      defineText("opencl", plain(codegen::openCLDialect(), schedule::leastOpenCLArguments));
  return definitions + defineText("ir", text);
}

KernelAnalysis analyzeKernel(ir::Module &module, const LoweredKernel &kernel,
                             const schedule::Traits &traits) {
  KernelAnalysis analysis{transforms::estimateCost(kernel.root()), generator::usesPosition(kernel)};
  if (traits.wholeSubscripts != 0 && analysis.cost <= schedule::Overlap::dearestKernel)
    analysis.reaches = transforms::findReaches(module, *kernel.element);
  if (!ir::containsExpr(kernel.root(), [](const ir::Expr &expr) {
        return isAtomic(expr.op) && ir::isPublic(expr[0]);
      }))
    return analysis;
  ir::Function &inlined = transforms::normalize(module, *kernel.element);
  analysis.dependsOnOrder = transforms::dependsOnOrder(inlined);
  if (!inlined.groupSize)
    analysis.accumulations = transforms::findAccumulations(inlined);
  return analysis;
}

/// Each completes "a group may ...".
std::vector<std::string> waysToCooperate(const schedule::Cooperation &found) {
  std::vector<std::string> ways;
  if (found.columnBytes || found.rowBytes || found.commonBytes)
    ways.emplace_back("stage the gathers that it has in common");
  if (found.stridedBytes || found.swapsAxes)
    ways.emplace_back("stage strided gathers in the order of memory");
  if (found.windowGathers)
    ways.emplace_back("stage a window");
  if (found.termBytes || found.hasPrivateLoop)
    ways.emplace_back("spread an element's rounds over several threads");
  return ways;
}

void remarkOnSchedule(const ir::Function &source, const schedule::Traits &traits, bool accumulates,
                      Diagnostics &diagnostics) {
  const auto counted = [](unsigned count, const char *noun) {
    return format("{} {}{}", count, noun, count == 1 ? "" : "s");
  };
  std::string how = traits.tile[0] * traits.tile[1] > 1
                        ? format("in tiles of up to {} x {}", traits.tile[0], traits.tile[1])
                    : source.isReduction         ? "as a reduction"
                    : source.groupSize           ? "in its own groups"
                    : source.has(ir::Role::Vout) ? "as a count, a scan and a write"
                    : source.has(ir::Role::Gather) || source.has(ir::Role::Scatter)
                        ? "with neighbouring threads on neighbouring elements"
                        : "in packets";
  std::vector<std::string> inIntegers;
  if (traits.countedLoops)
    inIntegers.push_back(counted(traits.countedLoops, "loop"));
  if (traits.wholeSubscripts)
    inIntegers.push_back(counted(traits.wholeSubscripts, "subscript"));
  if (!inIntegers.empty())
    how += format(", with {} in integers", join(inIntegers, " and "));
  if (const auto ways = waysToCooperate(traits.cooperation.value_or(schedule::Cooperation()));
      !ways.empty())
    how += "; a group may " + join(ways, ", or ");
  if (accumulates)
    how += "; a group may collect its atomics in shared memory";
  if (!traits.obstacle.empty())
    how += "; it gets no more because it " + traits.obstacle;
  if (traits.otherSubscripts)
    how += format("; the clamp stays on {} that the position, the constants and the counters do "
                  "not determine",
                  counted(traits.otherSubscripts, "subscript"));
  diagnostics.report(source.location, diag::remark_schedule, {source.name, how});
}

} // namespace

EmittedKernels emitKernels(ir::Module &module, std::span<ir::Function *const> kernels,
                           std::string_view unit, const transforms::Options &options,
                           Diagnostics &diagnostics) {
  EmittedKernels emitted;
  if (kernels.empty())
    return emitted;
  const std::vector<LoweredKernel> lowered = transforms::lowerKernels(module, kernels, options);
  std::vector<ir::Function *> roots = transforms::rootsOf(lowered);
  std::vector<ir::Expr> sites;
  const transforms::PassContext context{.module = module, .options = options, .logSites = &sites};
  runStage(Stage::Logging, roots, context);

  // Kernels share helpers, so all are read before any is finished.
  std::vector<std::string> texts;
  std::vector<KernelAnalysis> analyses;
  std::vector<CpuVersions> versions;
  for (auto [source, kernel] : zip(kernels, lowered)) {
    const schedule::Traits traits = transforms::analyze(kernel);
    analyses.push_back(analyzeKernel(module, kernel, traits));
    remarkOnSchedule(*source, traits, !analyses.back().accumulations.empty(), diagnostics);
    texts.push_back(printDeviceKernels(kernel, options, module.lines));
    const CpuVersions &own = versions.emplace_back(module, kernel, traits, options);
    for (ir::Function *copy : {own.interior, own.tile})
      if (copy)
        roots.push_back(copy);
  }
  transforms::Options forCpu = options;
  forCpu.avoidPtxasFlaws = false;
  if (isOnlyForDevices(forCpu.printAfter))
    forCpu.printAfter.clear();
  runStage(Stage::Finishing, roots, {module, forCpu});
  runStage(Stage::Instrumentation, roots, context);

  emitted.text = format("namespace brk_{} {{\nnamespace {{\nnamespace abi = ::brook::abi;\n"
                        "extern const abi::KernelInfo *const brk_kernels[];\n{}",
                        unit, printLogSites(sites, diagnostics));
  bool hasAnnouncedDoubles = false;
  const auto count = static_cast<unsigned>(lowered.size());
  for (auto [number, kernel] : enumerate(lowered)) {
    const CpuKernel cpu =
        printCpuKernel(*kernels[number], kernel, versions[number], options, module.lines);
    diagnostics.report(kernels[number]->location,
                       cpu.isVectorized ? diag::remark_vectorized : diag::remark_not_vectorized,
                       {kernels[number]->name, cpu.remark});
    const KernelFacts facts{*kernels[number], kernel,       cpu,    analyses[number],
                            options,          sites.size(), number, count};
    emitted.text +=
        format("\n// {0}\nnamespace brk_kernel{1} {{\n{2}{3}\n{4}}} // namespace brk_kernel{1}\n",
               quote(facts.source.name), number, texts[number], cpu.text,
               printDescriptor(facts, diagnostics));
    emitted.descriptors.push_back(format("::brk_{}::brk_kernel{}::brk_info", unit, number));
    if (cpu.usesDouble && !std::exchange(hasAnnouncedDoubles, true))
      emitted.text += printDoublesAnnouncement(emitted.descriptors.back());
  }
  emitted.text += format("\nconst abi::KernelInfo *const brk_kernels[] = {{\n    &{}}};\n{}"
                         "}} // namespace\n}} // namespace brk_{}\n",
                         join(emitted.descriptors, ",\n    &"), printUnloading(), unit);
  emitted.text = format("#include <brook/abi/kernel_info.h>\n\n"
                        "#include <brook/abi/cpu_begin.inc>\n"
                        "#include <brook/abi/cpu_prelude.h>\n"
                        "{}#include <brook/abi/cpu_end.inc>\n",
                        options.debug ? withoutMacros(module, emitted.text) : emitted.text);
  return emitted;
}

} // namespace brookc::emit
