// Which device a new stream belongs to. Naming one starts nothing, so streams can be declared
// before main, and before brook::initialize.
#pragma once

#include "core/Selection.h"

namespace brook {
class Device;
}

namespace brook::rt {

/// By default, the process's default device.
struct Placement {
  Device *chosen = nullptr;
  brook::Device *publicName = nullptr; ///< What useDevices was given.
  std::optional<Api> api{};            ///< What brook::initialize was given.

  Device &device() const { return chosen ? *chosen : api ? defaultDevice(*api) : defaultDevice(); }
  bool operator==(const Placement &) const = default;
};

inline thread_local Placement threadPlacement;
/// Whether the thread has declared a stream since it began or called brook::finalize.
inline thread_local bool threadHasStreams = false;

} // namespace brook::rt
