#include "core/Selection.h"

#include "core/LegacyNames.h"
#include "core/Platform.h"
#include "core/Shutdown.h"
#include "support/Environment.h"
#include "support/FloatEnvironment.h"
#include "support/ForkSafety.h"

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

struct Choice {
  Api api;
  std::size_t deviceCount;
};

Choice chooseByName(Api api) {
  try {
    return {api, platformOf(api).devices().size()};
  } catch (const Failure &failure) {
    throw Failure(std::string("the ") + nameOf(api) + " back end cannot start: " + failure.what());
  }
}

std::size_t countGpus(Api api) {
  try {
    return std::ranges::count_if(platformOf(api).devices(), &DeviceInfo::isGpu);
  } catch (const Failure &) {
    return 0;
  }
}

Choice chooseByEnvironment() {
  if (const std::optional<Api> named = parseRuntime(environmentText("BRT_RUNTIME"), "BRT_RUNTIME"))
    return chooseByName(*named);
  for (const Api api : {Api::Cuda, Api::OpenCL})
    if (const std::size_t gpus = countGpus(api))
      return {api, gpus};
  return chooseByName(Api::Cpu);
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
      choice = requested ? chooseByName(*requested) : chooseByEnvironment();
    return *choice;
  }

  Device &open(Api api, std::size_t index) {
    const std::lock_guard lock(mutex);
    std::unique_ptr<Device> &device = devices[{api, index}];
    if (device)
      return *device;

    const DefaultFloatEnvironment forTheDriversThreads;
    device = std::make_unique<Device>(platformOf(api).open(index));
    shutDownWithProcess(*device);
    device->prepareTransfers();
    if (!device->info().roundsCorrectly)
      std::fprintf(stderr, "brook: warning: %s cannot round float division and sqrt correctly\n",
                   device->info().name.c_str());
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

/// A program with no device can do nothing, and most would not look at an error code.
template <typename Action> decltype(auto) orExit(Action action) {
  try {
    return action();
  } catch (const Failure &failure) {
    static std::atomic_flag isExiting;
    if (isExiting.test_and_set())
      throw;
    std::fprintf(stderr, "brook: error: %s\n", failure.what());
    std::exit(EXIT_FAILURE);
  }
}

Device &open(const Choice &choice, std::size_t index, const char *origin) {
  const auto [api, count] = choice;
  if (index >= count)
    throw Failure(std::string(origin) + " is " + std::to_string(index) + ", but the " +
                  nameOf(api) + " back end has " + std::to_string(count) +
                  (count == 1 ? " device" : " devices") + ", numbered from 0");
  return selection().open(api, index);
}

Device &openAdapter(const Choice &choice) {
  return open(choice, environmentCount("BRT_ADAPTER").value_or(0), "BRT_ADAPTER");
}

} // namespace

bool requestRuntime(Api api) { return selection().request(api); }

Api unrequestedRuntime() { return orExit(chooseByEnvironment).api; }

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
      return api == Api::Cpu ? &cpuDevice() : &openAdapter(chooseByName(api));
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

Device &cpuDevice() { return selection().open(Api::Cpu, 0); }

} // namespace brook::rt
