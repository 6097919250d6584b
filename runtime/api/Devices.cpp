// Brook+'s device API. A device is opened only when it is used or asked for its name.
#include "brook/Device.h"

#include "api/Guard.h"

namespace brook {

/// The devices of the chosen back end, and then the CPU.
struct abi::DeviceList {
  static std::vector<Device> &all() {
    const std::size_t count = rt::bestDeviceCount();
    return rt::madeOnce([count] {
      std::vector<Device> list(count + 1);
      for (unsigned i = 0; i < count; ++i) {
        list[i].isBest = true;
        list[i].index = i;
      }
      return list;
    });
  }

  static rt::Device &open(const Device &device) {
    return device.isBest ? rt::bestDevice(device.index) : rt::cpuDevice();
  }

  /// The library's own entry for what may be a copy of it.
  static Device &entry(const Device &device) {
    return device.isBest ? all()[device.index] : all().back();
  }

  static Device &entry(const rt::Placement &placement) {
    if (placement.publicName)
      return *placement.publicName;
    const std::optional<std::size_t> index = rt::bestIndexOf(placement.device());
    return index ? all()[*index] : all().back();
  }
};

using abi::DeviceList;

const char *Device::getName() const {
  try {
    return DeviceList::open(*this).info().name.c_str();
  } catch (const std::exception &) {
    rt::reportException({"Device::getName"}, BR_ERROR_NOT_SUPPORTED);
    return "";
  }
}

Device *getDevices(const char *type, unsigned *count) {
  const std::string_view wanted = type ? type : "";
  std::span<Device> found;
  if (wanted == "cal" || wanted == "cpu" || wanted == "all") {
    found = DeviceList::all();
    if (wanted == "cpu")
      found = found.last(1);
    else if (wanted == "cal" || &rt::defaultDevice() == &rt::cpuDevice())
      found = found.first(found.size() - 1);
  }
  if (count)
    *count = unsigned(found.size());
  return found.data();
}

Device *useDevices(const Device *devices, unsigned count, unsigned *oldCount) {
  Device *previous = nullptr;
  try {
    if (oldCount) {
      previous = &DeviceList::entry(rt::threadPlacement);
      *oldCount = 1;
    }
    if (!devices || !count)
      throw rt::Error(BR_ERROR_INVALID_PARAMATER, "it was given no device");
    rt::threadPlacement = {&DeviceList::open(*devices), &DeviceList::entry(*devices)};
  } catch (const std::exception &) {
    rt::reportException({"useDevices"}, BR_ERROR_INVALID_PARAMATER);
  }
  return previous;
}

Device *stream::getDevices(unsigned *count) const {
  const rt::Handle &self = rt::Handle::of(*this);
  Device *device = nullptr;
  attempt({"getDevices"}, self, BR_ERROR_INVALID_PARAMATER, rt::Blame::Flag,
          [&] { device = &DeviceList::entry(self.storage().placement); });
  if (count)
    *count = device ? 1 : 0;
  return device;
}

} // namespace brook
