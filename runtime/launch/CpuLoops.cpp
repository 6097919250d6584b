#include "launch/CpuLoops.h"

#include "core/Tier.h"
#include "cpu/InstructionSet.h"

#include <algorithm>

namespace brook::rt {

static std::int64_t longestSpanOf(const Footprint &footprint) {
  std::int64_t longest = 0;
  for (const abi::Parameter &parameter : footprint.parameters())
    if (isIndexed(parameter))
      longest =
          std::max(longest, spanOf(footprint.call.views[parameter.slot]) * parameter.type->size);
  return longest;
}

CpuLoop::CpuLoop(const abi::CpuLoop &loop, std::int64_t span) {
  const bool reaches = loop.offsetUnit == 0 || span <= std::int64_t{loop.offsetUnit} << 31;
  int target = reaches ? instructionSet().target : abi::CpuBaseline;
  while (target != abi::CpuBaseline && !loop.on[target])
    --target;
  run = loop.on[target];
  if (target != abi::CpuBaseline && loop.laneBytes != 0) {
    const unsigned registerBytes =
        instructionSetOf(static_cast<abi::CpuTarget>(target)).registerBytes;
    lanes = static_cast<int>(registerBytes / loop.laneBytes);
    frameBytes = std::size_t{loop.frameScalars} * registerBytes;
  }
}

CpuLoops::CpuLoops(const abi::CpuEntries &entries, std::int64_t span)
    : run(entries.run, span), interior(entries.interior, span), tile(entries.tile, span),
      fold(entries.fold, span), combine(entries.combine, span) {
  if (tier() == Tier::Off || !interior.run)
    interior.run = tile.run = nullptr;
}

CpuLoops::CpuLoops(const Footprint &footprint)
    : CpuLoops(*footprint.kernel.cpu, longestSpanOf(footprint)) {}

std::size_t CpuLoops::frameBytes() const {
  return std::max(
      {run.frameBytes, interior.frameBytes, tile.frameBytes, fold.frameBytes, combine.frameBytes});
}

} // namespace brook::rt
