// Decides which back end and device a process uses, from BRT_RUNTIME, BRT_ADAPTER and
// brook::initialize. Devices are opened on first request.
#pragma once

#include "core/Device.h"

#include <optional>
#include <string_view>

namespace brook::rt {

/// Nothing for an empty name or an old GPU's. An unknown name is a Failure that blames `origin`.
std::optional<Api> parseRuntime(std::string_view name, const char *origin);

/// Overrides BRT_RUNTIME. Returns false, and changes nothing, once another back end is in use.
bool requestRuntime(Api api);
/// What the process uses with no such request: BRT_RUNTIME's back end, or else the best present.
Api unrequestedRuntime();

bool canStart(Api api);

/// Runs `start`, in which the functions below throw where they would end the process.
void withoutExiting(const std::function<void()> &start);

/// The default device of the chosen back end. If that was asked for by name and cannot start,
/// these print the reason and end the process.
Device &defaultDevice();
/// The same of a back end that a thread has chosen for itself.
Device &defaultDevice(Api api);
/// The devices of the chosen back end: at least one, be it the CPU.
std::size_t bestDeviceCount();
Device &bestDevice(std::size_t index);
/// Nothing if the device is another back end's.
std::optional<std::size_t> bestIndexOf(const Device &device);

Device &cpuDevice();

} // namespace brook::rt
