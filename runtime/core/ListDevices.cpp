// What `brookc --list-devices` prints.
#include "core/Platform.h"

#include <cstdio>

namespace brook::rt {
namespace {

void printDevice(std::size_t index, const DeviceInfo &device) {
  std::printf("  %zu: %s\n", index, device.name.c_str());
  std::printf("     %s%s, %u compute units, %zu MiB, %s\n",
              device.isGpu && !device.isDiscrete ? "integrated " : "", device.isGpu ? "GPU" : "CPU",
              device.computeUnits, device.memory >> 20,
              device.hasDouble ? "doubles" : "no doubles");
  for (const std::string &deviation : device.deviations)
    std::printf("     %s\n", deviation.c_str());
  if (device.hasWatchdog)
    std::puts("     has a watchdog, so long launches are split");
  if (device.api != Api::Cpu)
    std::printf("     groups of up to %u, with %zu KiB of shared memory\n", device.maxGroupSize,
                device.sharedMemory >> 10);
  std::printf("     driver: %s%s\n", device.driver.c_str(),
              device.isTested ? "" : " (untested, so optimised programs are checked)");
}

} // namespace

extern "C" __attribute__((visibility("default"))) void brookListDevices() {
  for (const Api api : {Api::Cuda, Api::OpenCL, Api::Cpu}) {
    try {
      const std::vector<DeviceInfo> devices = platformOf(api).devices();
      std::printf("%s:\n", nameOf(api));
      for (std::size_t i = 0; i < devices.size(); ++i)
        printDevice(i, devices[i]);
      for (const std::string &reason : unusableGpus(api))
        std::printf("  unusable: %s\n", reason.c_str());
    } catch (const Failure &failure) {
      std::printf("%s: no devices: %s\n", nameOf(api), failure.what());
    }
  }
}

} // namespace brook::rt
