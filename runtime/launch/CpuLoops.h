// Picks the functions that run a launch on this processor.
#pragma once

#include "brook/abi/cpu_entries.h"
#include "launch/Footprint.h"

namespace brook::rt {

/// The lanes of every loop divide this.
constexpr int mostLanes = 16;

struct CpuLoop {
  /// The best of its functions whose offsets reach across gathers and scatters of `span` bytes.
  explicit CpuLoop(const abi::CpuLoop &loop, std::int64_t span);

  void (*run)(const abi::CpuRun *run) = nullptr; ///< It may be null.
  int lanes = 1;
  std::size_t frameBytes = 0; ///< On top of what one instance needs.
};

struct CpuLoops {
  explicit CpuLoops(const Footprint &footprint);
  CpuLoops(const abi::CpuEntries &entries, std::int64_t span);

  CpuLoop run, interior, tile, fold, combine;

  std::size_t frameBytes() const;
};

} // namespace brook::rt
