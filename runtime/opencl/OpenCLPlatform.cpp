// The OpenCL plug-in's entry point: gathers the usable devices of every installed driver.
#include "core/Platform.h"
#include "opencl/OpenCLBackend.h"
#include "opencl/PoclCache.h"

#include <algorithm>
#include <list>
#include <pthread.h>

namespace brook::rt {
namespace {

/// A driver for the CPU keeps a whole group's private memory on the stack of one of its threads.
std::size_t defaultStackSize() {
  pthread_attr_t attributes;
  std::size_t size = 0;
  pthread_attr_init(&attributes);
  pthread_attr_getstacksize(&attributes, &size);
  pthread_attr_destroy(&attributes);
  return size;
}

/// Why the device cannot run our programs, or empty.
std::string findObstacle(const cl::Device &device) {
  if (!device.getInfo<CL_DEVICE_AVAILABLE>())
    return "is not available";
  if (!device.getInfo<CL_DEVICE_COMPILER_AVAILABLE>())
    return "has no compiler";
  if (device.getInfo<CL_DEVICE_OPENCL_C_VERSION>() < "OpenCL C 1.2")
    return "is older than OpenCL 1.2";
  return "";
}

DeviceInfo describeDevice(const cl::Platform &platform, const cl::Device &device) {
  // A simulator claims to be of every type.
  const bool isGpu = (device.getInfo<CL_DEVICE_TYPE>() &
                      (CL_DEVICE_TYPE_GPU | CL_DEVICE_TYPE_CPU)) == CL_DEVICE_TYPE_GPU;
  const bool promisesRounding =
      (device.getInfo<CL_DEVICE_SINGLE_FP_CONFIG>() & CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT) != 0;
  // Without -w, drivers that are built on Clang count their warnings on the program's stderr.
  std::string options = "-cl-std=CL1.2 -w";
  if (promisesRounding)
    options += " -cl-fp32-correctly-rounded-divide-sqrt";
  // Oclgrind cannot run some of the intrinsics that its own optimiser and inliner make.
  if (platform.getInfo<CL_PLATFORM_NAME>() == "Oclgrind")
    options += " -cl-opt-disable -DBRK_NO_INLINING";

  return {
      .api = Api::OpenCL,
      .name = device.getInfo<CL_DEVICE_NAME>(),
      .driver = platform.getInfo<CL_PLATFORM_NAME>() + " " + device.getInfo<CL_DRIVER_VERSION>(),
      .compiler = options,
      .isGpu = isGpu,
      .hasDouble = device.getInfo<CL_DEVICE_DOUBLE_FP_CONFIG>() != 0,
      .roundsCorrectly = promisesRounding || !isGpu, // A CPU has no other way.
      .computeUnits = device.getInfo<CL_DEVICE_MAX_COMPUTE_UNITS>(),
      .maxGroupSize =
          static_cast<unsigned>(std::min(device.getInfo<CL_DEVICE_MAX_WORK_GROUP_SIZE>(),
                                         device.getInfo<CL_DEVICE_MAX_WORK_ITEM_SIZES>().front())),
      .sharedMemory = device.getInfo<CL_DEVICE_LOCAL_MEM_SIZE>(),
      .privateMemory = isGpu ? SIZE_MAX : defaultStackSize() / 2,
      .maxArgumentSize = device.getInfo<CL_DEVICE_MAX_PARAMETER_SIZE>(),
      .memory = device.getInfo<CL_DEVICE_GLOBAL_MEM_SIZE>()};
}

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
        noteObstacle(describe(error)); // One broken driver must not hide the others.
      }
    }
    if (usable.empty())
      throw Failure(obstacles);
  }

  std::vector<DeviceInfo> devices() const override {
    std::vector<DeviceInfo> infos;
    infos.reserve(usable.size());
    for (const Entry &entry : usable)
      infos.push_back(entry.info);
    return infos;
  }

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
      noteObstacle(platform.getInfo<CL_PLATFORM_NAME>() + " found no device");
    for (const cl::Device &device : found) {
      if (const std::string obstacle = findObstacle(device); obstacle.empty())
        add({device, describeDevice(platform, device)});
      else
        noteObstacle(device.getInfo<CL_DEVICE_NAME>() + " " + obstacle);
    }
  }

  void add(Entry entry) {
    const auto isGpu = [](const Entry &other) { return other.info.isGpu; };
    const auto place = isGpu(entry) ? std::ranges::find_if_not(usable, isGpu) : usable.end();
    usable.insert(place, std::move(entry));
  }

  void noteObstacle(const std::string &text) {
    obstacles.append(obstacles.empty() ? "" : "; ").append(text);
  }

  std::list<Entry> usable;
  std::string obstacles;
};

} // namespace
} // namespace brook::rt

BROOK_DEFINE_PLUGIN(brook::rt::OpenCLPlatform);
