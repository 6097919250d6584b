#include "core/Selection.h"

#include "core/Platform.h"
#include "core/Profile.h"
#include "core/Shutdown.h"
#include "support/Environment.h"
#include "support/FloatEnvironment.h"

#include <algorithm>
#include <cctype>
#include <cstdio>
#include <cstdlib>
#include <map>
#include <mutex>
#include <optional>

namespace brook::rt {
namespace {

/// Nothing stands for the best back end present.
std::optional<Api> parseRuntime(std::string_view name, const char *origin) {
  std::string lower(name);
  std::ranges::transform(lower, lower.begin(), [](unsigned char c) { return std::tolower(c); });
  for (const Api api : {Api::Cuda, Api::OpenCL, Api::Cpu})
    if (lower == nameOf(api))
      return api;
  for (const char *legacy : {"", "cal", "ogl", "dx9", "ctm"})
    if (lower == legacy)
      return std::nullopt;
  throw Failure(std::string(origin) + " names the unknown back end '" + std::string(name) +
                "'; choose cuda, opencl or cpu");
}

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

Choice chooseBest() {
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
    if (!choice) {
      const std::optional<Api> named =
          requested ? requested : parseRuntime(environmentText("BRT_RUNTIME"), "BRT_RUNTIME");
      choice = named ? chooseByName(*named) : chooseBest();
    }
    return *choice;
  }

  Device &open(Api api, std::size_t index) {
    const std::lock_guard lock(mutex);
    std::unique_ptr<Device> &device = devices[{api, index}];
    if (device)
      return *device;

    const DefaultFloatEnvironment forTheDriversThreads;
    device = std::make_unique<Device>(platformOf(api).open(index, isProfiling()));
    shutDownWithProcess(*device);
    if (!device->info().roundsCorrectly)
      std::fprintf(stderr, "brook: warning: %s cannot round float division and sqrt correctly\n",
                   device->info().name.c_str());
    return *device;
  }

private:
  std::mutex mutex;
  std::optional<Api> requested;
  std::optional<Choice> choice;
  std::map<std::pair<Api, std::size_t>, std::unique_ptr<Device>> devices;
};

Selection &selection() {
  static auto &instance = *new Selection;
  return instance;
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

Device &openChosen(std::size_t index, const char *origin) {
  const auto [api, count] = selection().chosen();
  if (index >= count)
    throw Failure(std::string(origin) + " is " + std::to_string(index) + ", but the " +
                  nameOf(api) + " back end has " + std::to_string(count) +
                  (count == 1 ? " device" : " devices") + ", numbered from 0");
  return selection().open(api, index);
}

} // namespace

bool requestRuntime(std::string_view name) {
  const std::optional<Api> api = parseRuntime(name, "brook::initialize");
  return !api || selection().request(*api);
}

Device &defaultDevice() {
  // Not a guarded static: exit handlers may come back here while its initialiser is still running.
  static std::atomic<Device *> device;
  if (!device)
    device = orExit(
        [] { return &openChosen(environmentCount("BRT_ADAPTER").value_or(0), "BRT_ADAPTER"); });
  return *device;
}

std::size_t bestDeviceCount() {
  return orExit([] { return selection().chosen().deviceCount; });
}

Device &bestDevice(std::size_t index) {
  return *orExit([&] { return &openChosen(index, "the device index"); });
}

Device &cpuDevice() { return selection().open(Api::Cpu, 0); }

} // namespace brook::rt
