#include "core/Selection.h"

#include "core/DeviceChoice.h"
#include "core/LegacyNames.h"
#include "core/Platform.h"
#include "core/Shutdown.h"
#include "support/Environment.h"
#include "support/FloatEnvironment.h"
#include "support/ForkSafety.h"
#include "support/Join.h"
#include "support/RandomShield.h"

#include <algorithm>
#include <cctype>
#include <cstdio>
#include <cstdlib>
#include <map>

namespace brook::rt {

std::optional<Api> parseRuntime(std::string_view name, const char *origin) {
  std::string lower(name);
  std::ranges::transform(lower, lower.begin(), [](unsigned char c) { return std::tolower(c); });
  for (const Api api : {Api::Cuda, Api::OpenCL, Api::Cpu})
    if (lower == nameOf(api))
      return api;
  if (lower == legacyCpuName)
    return Api::Cpu;
  if (lower.empty() || std::ranges::count(legacyGpuNames, lower))
    return std::nullopt;
  throw Failure(std::string(origin) + " names the unknown back end '" + std::string(name) +
                "'; choose cuda, opencl or cpu");
}

namespace {

Choice chooseByEnvironment() {
  return chooseDevice(parseRuntime(environmentText("BRT_RUNTIME"), "BRT_RUNTIME"));
}

Choice announced(Choice choice) {
  if (!choice.warning.empty())
    std::fprintf(stderr, "brook: warning: %s\n", choice.warning.c_str());
  return choice;
}

class Selection {
public:
  bool request(Api api) {
    const std::lock_guard lock(mutex);
    if (choice)
      return choice->api == api;
    requested = api;
    return true;
  }

  Choice chosen() {
    const std::lock_guard lock(mutex);
    if (!choice)
      choice = announced(requested ? chooseDevice(requested) : chooseByEnvironment());
    return *choice;
  }

  std::optional<Api> currentRequest() {
    const std::lock_guard lock(mutex);
    return requested;
  }

  /// Goes back to an earlier request, and lets another follow it, unless a device is in use.
  void reconsider(std::optional<Api> earlier) {
    const std::lock_guard lock(mutex);
    if (std::ranges::none_of(devices, [](const auto &entry) { return entry.second != nullptr; })) {
      requested = earlier;
      choice.reset();
    }
  }

  /// Opens nothing.
  std::optional<std::size_t> indexIn(Api api, const Device &device) {
    const std::lock_guard lock(mutex);
    for (const auto &[key, opened] : devices)
      if (key.first == api && opened.get() == &device)
        return key.second;
    return std::nullopt;
  }

  Device &open(Api api, std::size_t index) {
    const std::lock_guard lock(mutex);
    std::unique_ptr<Device> &device = devices[{api, index}];
    if (device)
      return *device;

    const DefaultFloatEnvironment forTheDriversThreads;
    const RandomShield shield;
    device = std::make_unique<Device>(platformOf(api).open(index));
    shutDownWithProcess(*device);
    device->prepareTransfers();
    if (const DeviceInfo &info = device->info(); !info.deviations.empty())
      std::fprintf(stderr, "brook: warning: the device %s %s\n", info.name.c_str(),
                   join(info.deviations, ", and ").c_str());
    return *device;
  }

private:
  ForkSafeMutex mutex;
  std::optional<Api> requested;
  std::optional<Choice> choice;
  std::map<std::pair<Api, std::size_t>, std::unique_ptr<Device>> devices;
};

Selection &selection() {
  return madeOnce([] { return Selection(); });
}

thread_local bool isOnlyAsking = false;

/// A program with no device can do nothing, and most would not look at an error code.
template <typename Action> decltype(auto) orExit(Action action) {
  try {
    return action();
  } catch (const Failure &failure) {
    static std::atomic_flag isExiting;
    if (isOnlyAsking || isExiting.test_and_set())
      throw;
    std::fprintf(stderr, "brook: error: %s\n", failure.what());
    std::exit(EXIT_FAILURE);
  }
}

Device &open(const Choice &choice, std::size_t index, const char *origin) {
  const std::size_t count = choice.deviceCount;
  if (index >= count)
    throw Failure(std::string(origin) + " is " + std::to_string(index) + ", but the " +
                  nameOf(choice.api) + " back end has " + std::to_string(count) +
                  (count == 1 ? " device" : " devices") + ", numbered from 0");
  return selection().open(choice.api, index);
}

Device &openAdapter(const Choice &choice) {
  return open(choice, choice.defaultIndex, "BRT_ADAPTER");
}

} // namespace

bool requestRuntime(Api api) { return selection().request(api); }

Api unrequestedRuntime() { return orExit(chooseByEnvironment).api; }

void withoutExiting(const std::function<void()> &start) {
  const std::optional<Api> earlier = selection().currentRequest();
  isOnlyAsking = true;
  try {
    start();
  } catch (...) {
    isOnlyAsking = false;
    selection().reconsider(earlier);
    throw;
  }
  isOnlyAsking = false;
}

bool canStart(Api api) {
  try {
    platformOf(api);
    return true;
  } catch (const Failure &) {
    return false;
  }
}

Device &defaultDevice(Api api) {
  static std::array<std::atomic<Device *>, 3> devices;
  std::atomic<Device *> &device = devices[std::size_t(api)];
  if (!device)
    device = orExit([&] {
      if (const Choice choice = selection().chosen(); choice.api == api)
        return &openAdapter(choice);
      return api == Api::Cpu ? &cpuDevice() : &openAdapter(announced(chooseDevice(api)));
    });
  return *device;
}

Device &defaultDevice() {
  // Not a guarded static: exit handlers may come back here while its initialiser is still running.
  static std::atomic<Device *> device;
  if (!device)
    device = orExit([] { return &openAdapter(selection().chosen()); });
  return *device;
}

std::size_t bestDeviceCount() {
  return orExit([] { return selection().chosen().deviceCount; });
}

Device &bestDevice(std::size_t index) {
  return *orExit([&] { return &open(selection().chosen(), index, "the device index"); });
}

std::optional<std::size_t> bestIndexOf(const Device &device) {
  return selection().indexIn(orExit([] { return selection().chosen().api; }), device);
}

Device &cpuDevice() { return selection().open(Api::Cpu, 0); }

} // namespace brook::rt
