#include "core/DeviceChoice.h"

#include "core/InstalledGpus.h"
#include "core/Platform.h"
#include "support/Environment.h"
#include "support/Join.h"

#include <algorithm>
#include <cstdlib>
#include <numeric>

namespace brook::rt {
namespace {

/// The first to be noted. It is a copy, because its library may be unloaded.
constinit std::atomic<const std::string *> kernelWithDoubles = nullptr;

/// Empty if the platform has started.
std::string failureOf(Api api) {
  try {
    platformOf(api);
    return "";
  } catch (const Failure &failure) {
    return failure.what();
  }
}

std::vector<DeviceInfo> gpusOf(Api api) {
  std::vector<DeviceInfo> devices;
  if (failureOf(api).empty())
    devices = platformOf(api).devices();
  std::erase_if(devices, [](const DeviceInfo &device) { return !device.isGpu; });
  return devices;
}

/// For a GPU that the kernel has a driver for, and that the back end does not list.
std::string explainUnlisted(const InstalledGpu &gpu, Api api) {
  const std::string failure = failureOf(api);
  return std::string(gpu.vendorName) + "'s GPU " + gpu.node.string() + " is not offered by " +
         (api == Api::Cuda ? "CUDA: " : "OpenCL: ") +
         (failure.empty() ? "no installed driver lists it" : failure) +
         (gpu.vendor == pciNvidia ? "" : " (Mesa's driver may need RUSTICL_ENABLE)");
}

class Chooser {
public:
  Choice amongDevicesOf(Api api) {
    if (const std::string failure = failureOf(api); !failure.empty())
      throw Failure(std::string("the ") + nameOf(api) + " back end cannot start: " + failure);
    if (!adapter)
      reasons = unusableGpus(api);
    const std::vector<DeviceInfo> devices = platformOf(api).devices();
    const std::optional<std::size_t> index = pick(devices);
    if (api == Api::OpenCL && !adapter)
      noteUnlistedGpus(gpusOf(api), api);
    // With no device that suits, the kernels that need doubles are refused as they are called.
    return index ? conclude(devices, *index) : Choice{api, devices.size(), rank(devices).front()};
  }

  Choice amongAll() {
    for (const Api api : {Api::Cuda, Api::OpenCL}) {
      std::ranges::copy(unusableGpus(api), std::back_inserter(reasons));
      const std::vector<DeviceInfo> gpus = gpusOf(api);
      if (const std::optional<std::size_t> index = pick(gpus)) {
        noteUnlistedGpus(gpus, Api::Cuda);
        return conclude(gpus, *index);
      }
    }
    noteUnlistedGpus({}, Api::Cuda);
    return conclude(platformOf(Api::Cpu).devices(), adapter.value_or(0));
  }

private:
  /// The indices, best first.
  static std::vector<std::size_t> rank(const std::vector<DeviceInfo> &devices) {
    std::vector<std::size_t> order(devices.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::sort(order, {},
                      [&](std::size_t i) { return std::pair(!devices[i].isDiscrete, i); });
    return order;
  }

  std::optional<std::size_t> pick(const std::vector<DeviceInfo> &devices) {
    if (adapter && !devices.empty())
      return adapter;
    const std::string *kernel = kernelWithDoubles;
    for (const std::size_t i : rank(devices)) {
      if (!kernel || devices[i].hasDouble)
        return i;
      reasons.push_back(devices[i].name + " has no doubles, which kernel '" + *kernel + "' needs");
    }
    return std::nullopt;
  }

  /// Any GPU but NVIDIA's can only be offered by OpenCL.
  void noteUnlistedGpus(const std::vector<DeviceInfo> &listed, Api forNvidia) {
    if (!reasons.empty() || std::ranges::any_of(listed, &DeviceInfo::isDiscrete))
      return;
    for (const InstalledGpu &gpu : installedGpus()) {
      const bool isHidden = gpu.vendor == pciNvidia && std::getenv("CUDA_VISIBLE_DEVICES");
      if (!isHidden && std::ranges::count(listed, gpu.vendor, &DeviceInfo::vendor) == 0)
        reasons.push_back(explainUnlisted(gpu, gpu.vendor == pciNvidia ? forNvidia : Api::OpenCL));
    }
  }

  Choice conclude(const std::vector<DeviceInfo> &devices, std::size_t index) const {
    Choice choice{devices.front().api, devices.size(), index};
    // Programs share their work evenly among the devices, so a GPU gets no CPU for a peer.
    if (index < devices.size() && devices[index].isGpu)
      choice.deviceCount = std::ranges::count(devices, true, &DeviceInfo::isGpu);
    if (!reasons.empty() && index < devices.size())
      choice.warning = "running on " + devices[index].name + " (" + nameOf(choice.api) +
                       "), because " + join(reasons, "; ");
    return choice;
  }

  const std::optional<std::size_t> adapter = environmentCount("BRT_ADAPTER");
  std::vector<std::string> reasons;
};

} // namespace

Choice chooseDevice(std::optional<Api> named) {
  return named ? Chooser().amongDevicesOf(*named) : Chooser().amongAll();
}

void noteKernelWithDoubles(const char *kernel) {
  const auto *name = new std::string(kernel);
  if (const std::string *none = nullptr; !kernelWithDoubles.compare_exchange_strong(none, name))
    delete name;
}

} // namespace brook::rt
