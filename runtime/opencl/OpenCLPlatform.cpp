// The OpenCL plug-in's entry point: gathers the usable devices of every installed driver.
#include "core/Platform.h"
#include "opencl/OpenCLBackend.h"
#include "opencl/OpenCLDevice.h"
#include "opencl/PoclCache.h"
#include "support/Join.h"

#include <algorithm>
#include <list>

namespace brook::rt {
namespace {

std::vector<cl::Platform> installedDrivers() {
  std::vector<cl::Platform> platforms;
  try {
    cl::Platform::get(&platforms);
  } catch (const cl::Error &error) {
    if (error.err() != CL_PLATFORM_NOT_FOUND_KHR)
      throw Failure(describe(error));
  }
  if (platforms.empty())
    throw Failure("no OpenCL driver is installed");
  return platforms;
}

class OpenCLPlatform final : public Platform {
public:
  OpenCLPlatform() {
    const PoclCacheFallback poclCache;
    for (const cl::Platform &platform : installedDrivers()) {
      try {
        addDevicesOf(platform);
      } catch (const cl::Error &error) {
        obstacles.push_back(describe(error)); // One broken driver must not hide the others.
      }
    }
    if (usable.empty() && unusable.empty())
      throw Failure(join(obstacles, "; "));
  }

  std::vector<DeviceInfo> devices() const override {
    std::vector<DeviceInfo> infos;
    infos.reserve(usable.size());
    for (const Entry &entry : usable)
      infos.push_back(entry.info);
    return infos;
  }

  std::vector<std::string> unusableGpus() const override { return unusable; }

  std::unique_ptr<Backend> open(std::size_t index) override {
    const Entry &entry = *std::next(usable.begin(), static_cast<std::ptrdiff_t>(index));
    try {
      return openOpenCLDevice(entry.device, entry.info);
    } catch (const cl::Error &error) {
      throw Failure("cannot open " + entry.info.name + ": " + describe(error));
    }
  }

private:
  struct Entry {
    cl::Device device;
    DeviceInfo info;
  };

  void addDevicesOf(const cl::Platform &platform) {
    std::vector<cl::Device> found;
    platform.getDevices(CL_DEVICE_TYPE_ALL, &found);
    if (found.empty())
      obstacles.push_back(platform.getInfo<CL_PLATFORM_NAME>() + " found no device");
    for (const cl::Device &device : found) {
      if (const std::string obstacle = findObstacle(device); obstacle.empty())
        add({device, describeDevice(platform, device)});
      else
        (isGpu(device) ? unusable : obstacles)
            .push_back(device.getInfo<CL_DEVICE_NAME>() + " " + obstacle);
    }
  }

  void add(Entry entry) {
    const auto isOfGpu = [](const Entry &other) { return other.info.isGpu; };
    const auto place = isOfGpu(entry) ? std::ranges::find_if_not(usable, isOfGpu) : usable.end();
    usable.insert(place, std::move(entry));
  }

  std::list<Entry> usable;
  std::vector<std::string> unusable;  ///< Of GPUs.
  std::vector<std::string> obstacles; ///< Of drivers and other devices.
};

} // namespace
} // namespace brook::rt

BROOK_DEFINE_PLUGIN(brook::rt::OpenCLPlatform);
