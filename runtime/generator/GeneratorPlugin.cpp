#include "generator/GeneratorPlugin.h"

#include "CodeGen/DeviceSource.h"
#include "Generator/ArgumentLayout.h"
#include "Generator/Generator.h"
#include "Transforms/Fuse.h"
#include "Transforms/Optimize.h"
#include "support/FloatEnvironment.h"

namespace brook::rt {
namespace {

using namespace brookc;

schedule::Traits analyze(std::string_view text) {
  const DefaultFloatEnvironment forLiterals;
  ir::Module module;
  return transforms::analyze(transforms::deserialize(text, module));
}

std::string generate(std::string_view text, const schedule::Schedule &schedule, Api api,
                     bool contracts) {
  const DefaultFloatEnvironment forLiterals;
  return codegen::deviceSource(text, schedule,
                               api == Api::Cuda ? codegen::cudaDialect() : codegen::openCLDialect(),
                               {.contract = contracts});
}

FusedText fuse(const std::string &name, std::span<const std::string> irOfCalls,
               const schedule::Chain &chain, bool contracts) {
  const DefaultFloatEnvironment forLiterals;
  ir::Module module;
  const std::vector<std::string_view> texts(irOfCalls.begin(), irOfCalls.end());
  std::vector<transforms::LoweredKernel> lowered;
  for (auto [call, own] : enumerate(texts)) {
    const std::size_t first = std::ranges::find(texts, own) - texts.begin();
    lowered.push_back(first < call ? lowered[first] : transforms::deserialize(own, module));
  }
  const transforms::LoweredKernel fused =
      chain.overlap ? transforms::LoweredKernel{transforms::parametersOf(lowered, chain, module)}
                    : transforms::fuse(name, lowered, chain, module);
  const std::string text = chain.overlap ? "" : transforms::serialize(fused, module.lines);
  const transforms::Options options{.contract = contracts};
  const auto plain = [&](const codegen::Dialect &dialect, std::size_t limit) {
    return chain.overlap ? codegen::overlappedSource(name, texts, chain, limit, dialect, options)
                         : codegen::deviceSource(text, generator::plainSchedule(fused, limit),
                                                 dialect, options);
  };
  const generator::ArgumentLayout layout(fused);
  return {text, plain(codegen::openCLDialect(), schedule::leastOpenCLArguments),
          plain(codegen::cudaDialect(), schedule::leastCudaArguments), layout.offsets, layout.size};
}

} // namespace

extern "C" __attribute__((visibility("default")))
const GeneratorPlugin brookGenerator{BROOK_VERSION, analyze, generate, fuse};

} // namespace brook::rt
