// Decides which back end and device a process uses, from BRT_RUNTIME, BRT_ADAPTER and
// brook::initialize. Devices are opened on first request.
#pragma once

#include "core/Device.h"

#include <string_view>

namespace brook::rt {

/// Overrides BRT_RUNTIME. Returns false, and changes nothing, once another back end is in use.
/// A legacy or empty name leaves the choice as it is. An unknown name is a Failure.
bool requestRuntime(std::string_view name);

/// Device BRT_ADAPTER of the chosen back end. If that was asked for by name and cannot start,
/// these three print the reason and end the process.
Device &defaultDevice();
/// The devices of the chosen back end: at least one, be it the CPU.
std::size_t bestDeviceCount();
Device &bestDevice(std::size_t index);

Device &cpuDevice();

} // namespace brook::rt
