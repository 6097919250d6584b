// Cores that run atomics on one cache line take turns to own it. So a task accumulates into its own
// copy of a small scatter, and merges that at its end.
#pragma once

#include "launch/Footprint.h"

namespace brook::rt {

class CpuPrivateCopy {
public:
  /// Whether a task of so many `elements` should have one.
  static bool pays(const Footprint &footprint, const abi::Parameter &scatter,
                   std::int64_t elements);

  CpuPrivateCopy(const Footprint &footprint, const abi::Parameter &scatter);

  /// Laid out like the scatter's view.
  char *data() { return reinterpret_cast<char *>(words.data()); }
  void merge() const;

private:
  const abi::Parameter &scatter;
  const View &view;
  std::vector<std::uint32_t> words;
};

} // namespace brook::rt
