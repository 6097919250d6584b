// Builds the loops of a brook::abi::CpuEntries, as IR, around a kernel's finished functions.
#pragma once

#include "Generator/Frame.h"

namespace brookc::emit {

struct CpuEntry {
  const ir::Function *function = nullptr;
  /// For each parameter, a C++ expression in terms of `const CpuRun *brk`. That of an array is a
  /// pointer of any type.
  std::vector<std::string> arguments;
};

class CpuEntries {
public:
  CpuEntries(ir::Module &module, const transforms::LoweredKernel &kernel);

  /// With `inLanes`, a loop is for the vectoriser. With no `element`, it copies a reduction's
  /// input.
  CpuEntry run(ir::Function *element, bool inLanes);
  /// `tile` is `element`, unrolled and jammed over `rows` rows.
  CpuEntry runTile(const ir::Function &element, ir::Function &tile, unsigned rows);
  CpuEntry fold();
  CpuEntry combine(bool inLanes);

  /// Bytes that are enough for a group's shared variables on any target.
  unsigned sharedSize() const { return sharedBytes; }

private:
  class Loop;

  ir::Module &module;
  const transforms::LoweredKernel &kernel;
  const generator::ArgumentLayout layout;
  generator::ArgumentBlock block;
  generator::Library library;
  unsigned sharedBytes = 0;
};

} // namespace brookc::emit
