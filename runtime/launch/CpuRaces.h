// Runs a launch on the CPU, one instance at a time, and looks for a data race in shadow memory.
#pragma once

#include "launch/Launch.h"

#include <optional>

namespace brook::rt {

/// Two accesses to one scalar that nothing orders. One writes, and they are not both atomic.
struct Race {
  struct Access {
    const abi::LogSite *site = nullptr;
    std::int64_t instance = 0; ///< In row-major order.
  };
  Access earlier, later;
  const void *address = nullptr;
};

/// The first, in row-major order. The kernel must have abi::ChecksRaces.
std::optional<Race> findRace(const BoundCall &call);

} // namespace brook::rt
