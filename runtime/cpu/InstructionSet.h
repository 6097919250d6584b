// Which of a kernel's loops this processor runs.
#pragma once

#include "brook/abi/cpu_entries.h"

namespace brook::rt {

struct InstructionSet {
  const char *name;
  abi::CpuTarget target;
  unsigned registerBytes;
};

/// The best that the processor has, or the one that BRT_CPU_ISA names.
const InstructionSet &instructionSet();

/// The processor must have it.
const InstructionSet &instructionSetOf(abi::CpuTarget target);

bool processorHas(abi::CpuTarget target);

} // namespace brook::rt
