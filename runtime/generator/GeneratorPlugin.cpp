#include "generator/GeneratorPlugin.h"

#include "CodeGen/DeviceSource.h"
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

} // namespace

extern "C" __attribute__((visibility("default")))
const GeneratorPlugin brookGenerator{BROOK_VERSION, analyze, generate};

} // namespace brook::rt
