#include "cpu/InstructionSet.h"

#include "support/Environment.h"
#include "support/Failure.h"
#include "support/ForkSafety.h"

namespace brook::rt {

/// In the order of their targets.
static constexpr InstructionSet instructionSets[] = {
    {"baseline", abi::CpuBaseline, 0},
#if defined(__x86_64__)
    {"avx2", abi::CpuVectors, 32},
    {"avx512", abi::CpuAvx512, 64},
#elif defined(__aarch64__)
    {"neon", abi::CpuVectors, 16},
#endif
};

bool processorHas(abi::CpuTarget target) {
#ifdef __x86_64__
  __builtin_cpu_init(); // A kernel may be called before constructors have run.
  if (target == abi::CpuVectors)
    return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma");
  if (target == abi::CpuAvx512)
    return __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512dq") &&
           __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512vl");
#endif
  return static_cast<std::size_t>(target) < std::size(instructionSets);
}

const InstructionSet &instructionSetOf(abi::CpuTarget target) { return instructionSets[target]; }

const InstructionSet &instructionSet() {
  return *madeOnce([] {
    const std::string asked = environmentText("BRT_CPU_ISA");
    const InstructionSet *chosen = nullptr;
    std::string choices;
    for (const InstructionSet &one : instructionSets) {
      if (!processorHas(one.target))
        break;
      choices += (choices.empty() ? "" : ", ") + std::string(one.name);
      chosen = asked.empty() || asked == one.name ? &one : chosen;
    }
    if (!chosen)
      throw Failure("BRT_CPU_ISA is '" + asked + "', but this processor has only: " + choices);
    return chosen;
  });
}

} // namespace brook::rt
