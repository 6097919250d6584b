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

  Device &device() const { return chosen ? *chosen : defaultDevice(); }
};

inline thread_local Placement threadPlacement;

} // namespace brook::rt
