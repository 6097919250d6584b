#include "Emit/CpuKernel.h"

#include "CodeGen/KernelPrinter.h"
#include "Emit/CpuEntries.h"
#include "Emit/Debugging.h"
#include "Emit/Descriptor.h"
#include "IR/Commutativity.h"
#include "IR/Effects.h"
#include "Transforms/Optimize.h"
#include "Vectorizer/Vectorizer.h"

namespace brookc::emit {
namespace {

using namespace ir;
using transforms::LoweredKernel;
using vectorizer::Obstacle;
using vectorizer::VectorLoop;

/// A strip of a matrix product's right side then stays in the second-level cache. A stencil is
/// better walked along its rows.
constexpr unsigned narrowStrip = 64, wideStrip = 4096;

/// A kernel of more instructions than this gets its baseline from the vectoriser too, with one
/// lane. That text is harder to read, and much quicker to compile.
constexpr std::size_t longestPlainKernel = 1000;

/// The members of brook::abi::CpuEntries, in order.
constexpr const char *loopNames[] = {"run", "interior", "tile", "fold", "combine"};

std::string obstacleOf(const LoweredKernel &kernel, const transforms::Options &options) {
  if (!options.vectorize)
    return "is translated with -fno-vectorize";
  if (options.debug || options.checkRaces)
    return options.debug ? "is translated with -g" : "is checked for races";
  for (const Function *root : transforms::rootsOf({&kernel, 1})) {
    if (root->has(Role::Ordinal))
      return "prints, asserts or is checked";
    if (root->has(Role::Vout))
      return "pushes";
    if (containsExpr(*root, [](const Expr &expr) { return isAtomic(expr.op); }))
      return "uses atomics";
  }
  return "";
}

/// Whether the second would be too little faster than the first to be worth compiling.
bool areAlike(const VectorLoop &general, const VectorLoop &interior) {
  const auto [fewer, more] = std::minmax(general.instructions, interior.instructions);
  return general.scatteredAccesses == interior.scatteredAccesses && more - fewer <= more / 20;
}

class Writer {
public:
  Writer(const LoweredKernel &kernel, const CpuVersions &versions,
         const transforms::Options &options, const LineTable &lines)
      : kernel(kernel), versions(versions), options(options), lines(lines),
        entries(module, kernel) {}

  CpuKernel write() {
    plain["run"] = entries.run(kernel.element, /*inLanes=*/false);
    if (kernel.combine) {
      plain["fold"] = entries.fold();
      plain["combine"] = entries.combine(/*inLanes=*/false);
    }
    result.remark = versions.obstacle;
    if (result.remark.empty())
      vectorizeAll();

    std::string &text = result.text = printBaseline();
    for (const auto &[name, loop] : inLanes)
      text += format("\n{}(brk_{}, {},\n{})\n", isWide(name) ? "BRK_WIDE_LOOP" : "BRK_LOOP", name,
                     loop.laneBytes, loop.body);
    text += "\n" + printEntries();
    result.sharedSize = entries.sharedSize();
    return std::move(result);
  }

private:
  VectorLoop vectorize(const CpuEntry &entry, bool isScalar = false) const {
    return vectorizer::vectorize({*entry.function, entry.arguments, options.contract, isScalar});
  }

  void vectorizeAll() {
    try {
      inLanes["run"] = vectorize(entries.run(kernel.element, /*inLanes=*/true));
      if (kernel.combine) {
        inLanes["fold"] = vectorize(plain["fold"]);
        inLanes["combine"] = vectorize(entries.combine(/*inLanes=*/true));
      }
      if (versions.interior)
        inLanes["interior"] = vectorize(entries.run(versions.interior, /*inLanes=*/true));
      if (versions.tile)
        inLanes["tile"] =
            vectorize(entries.runTile(*versions.interior, *versions.tile, versions.tileRows));
      else if (versions.interior && areAlike(inLanes["run"], inLanes["interior"]))
        inLanes.erase("interior");
      if (inLanes["run"].instructions > longestPlainKernel)
        for (const auto &[name, entry] : plain)
          flattened[name] = vectorize(entry, /*isScalar=*/true);
    } catch (const Obstacle &obstacle) {
      inLanes = flattened = {};
      result.remark = obstacle.what();
      return;
    }
    const VectorLoop &best = inLanes.at(fastest());
    result.isVectorized = true;
    result.remark = format("{}-bit lanes", 8 * best.laneBytes);
    if (versions.tile)
      result.remark += format(", {} rows at a time", versions.tileRows);
    if (best.scatteredAccesses)
      result.remark += format("; in {} of its accesses, lanes do not touch neighbouring elements",
                              best.scatteredAccesses);
  }

  const char *fastest() const {
    return versions.tile ? "tile" : inLanes.contains("interior") ? "interior" : "run";
  }

  /// The versions that take only the edges are not worth compiling twice.
  bool isWide(std::string_view name) const { return name == fastest() || name == "combine"; }

  std::string printPlain() {
    codegen::KernelPrinter printer(options.debug ? debuggableDialect() : codegen::cppDialect(),
                                   Scalar::Long, options.contract, lines);
    for (const auto &[name, entry] : plain) {
      const auto &body = printer.define(*entry.function);
      std::vector<std::string> arguments(body.takesContext, "brk");
      for (auto [parameter, source] : zip(entry.function->parameters, entry.arguments))
        arguments.push_back(parameter->type.isArray()
                                ? format("({})({})", printer.pointerTypeOf(*parameter), source)
                                : source);
      printer.unit.append(format("{}void brk_{}_loop(const abi::CpuRun *brk) {{\n  {}({});\n}}\n",
                                 printer.dialect.neverInlined, name, body.name, join(arguments)));
    }
    result.usesDouble = printer.types.usesDouble();
    return printer.text();
  }

  std::string printBaseline() {
    const std::string plainText = printPlain();
    const auto compileFor = [&](const char *space, const char *target) {
      return format(
          "namespace {0} {{\n#define BRK_TARGET {1}\n{2}#undef BRK_TARGET\n}} // namespace {0}\n",
          space, target, plainText);
    };
    if (!result.isVectorized)
      return format("{}#ifdef BRK_HAS_AVX\n{}#endif\n", compileFor("brk_baseline", "BRK_BASELINE"),
                    compileFor("brk_avx2", "BRK_AVX2"));
    if (flattened.empty())
      return compileFor("brk_baseline", "BRK_BASELINE");
    std::string text;
    for (const auto &[name, loop] : flattened)
      text += format("BRK_SCALAR_LOOP(brk_{},\n{})\n", name, loop.body);
    return text;
  }

  std::string printLoop(const std::string &name) const {
    const bool isPlain = plain.contains(name);
    const std::string baseline =
        !isPlain ? "nullptr"
                 : format(flattened.empty() ? "brk_baseline::brk_{}_loop" : "brk_{}_baseline::run",
                          name);
    const auto loop = inLanes.find(name);
    if (loop == inLanes.end())
      return isPlain ? format("{{{{{}, BRK_ON_AVX2(brk_avx2::brk_{}_loop)}}}}", baseline, name)
                     : "{}";
    return format("{{{{{}, BRK_ON_VECTORS(brk_{}), {}}}, {}, {}, {}}}", baseline, name,
                  isWide(name) ? format("BRK_ON_AVX512(brk_{})", name) : "nullptr",
                  loop->second.laneBytes, loop->second.frameScalars, loop->second.offsetUnit);
  }

  std::string printEntries() const {
    const bool hasGuards = inLanes.contains("interior");
    std::string text =
        (hasGuards ? versions.guards : "") + "const abi::CpuEntries brk_entries = {\n";
    for (const char *name : loopNames)
      text += format("    {},\n", printLoop(name));
    return text + format("    {}, {}, {}}};\n", hasGuards ? "&brk_guards" : "nullptr",
                         versions.tileRows, versions.stripWidth);
  }

  const LoweredKernel &kernel;
  const CpuVersions &versions;
  const transforms::Options &options;
  const LineTable &lines;
  Module module; ///< Owns the entries.
  CpuEntries entries;
  std::map<std::string, CpuEntry> plain;
  std::map<std::string, VectorLoop> inLanes, flattened;
  CpuKernel result;
};

} // namespace

CpuVersions::CpuVersions(Module &module, const LoweredKernel &kernel,
                         const schedule::Traits &traits, const transforms::Options &options)
    : obstacle(obstacleOf(kernel, options)) {
  if (!obstacle.empty() || traits.wholeSubscripts == 0 || traits.likelyFacts == 0)
    return;
  interior = &transforms::optimize(module, *kernel.element, {std::vector(traits.likelyFacts, true)},
                                   options);
  interior->name += "_interior";
  guards = printGuards(traits);
  if (const unsigned rows = transforms::rowsToJam(*interior, traits); rows > 1) {
    tile = &transforms::tile(module, *interior, tileRows = rows, options);
    stripWidth = traits.tile[0] > 1 ? narrowStrip : wideStrip;
  }
}

CpuKernel printCpuKernel(const Function &source, const LoweredKernel &kernel,
                         const CpuVersions &versions, const transforms::Options &options,
                         const LineTable &lines) {
  CpuKernel result = Writer(kernel, versions, options, lines).write();
  if (result.isVectorized && kernel.combine && !isCommutative(source))
    result.remark += "; it combines the elements of a row one at a time, as their order may matter";
  return result;
}

} // namespace brookc::emit
