// The CUDA plug-in's entry point: finds the cards that the driver and an installed NVRTC can serve.
#include "core/Platform.h"
#include "cuda/CudaBackend.h"
#include "cuda/NvrtcSearch.h"

#include <fstream>

namespace brook::rt {
namespace {

CudaApi loadDriver() {
  try {
    return {};
  } catch (const Failure &failure) {
    throw Failure(std::string("NVIDIA's driver is not installed (") + failure.what() + ")");
  }
}

std::string describeDriver(int version) {
  const std::string api =
      "CUDA " + std::to_string(version / 1000) + "." + std::to_string(version % 1000 / 10);
  std::string release;
  return std::ifstream("/sys/module/nvidia/version") >> release ? release + ", " + api : api;
}

/// As docs/drivers.md has it.
bool isTested(const Nvrtc &compiler) {
  return compiler.capability == 90 &&
         compiler.library.filename().native().starts_with("libnvrtc.so.13");
}

class CudaPlatform final : public Platform {
public:
  CudaPlatform() {
    int version = 0;
    api.check(api.cuDriverGetVersion(&version), "query NVIDIA's driver");
    const std::string driver = describeDriver(version);
    const CUresult started = api.cuInit(0);
    if (started == CUDA_ERROR_NO_DEVICE || started == CUDA_ERROR_STUB_LIBRARY)
      api.check(started, "start CUDA");
    if (started != CUDA_SUCCESS) {
      unusable = {"NVIDIA's driver (" + driver + ") cannot start: " + api.describe(started)};
      return;
    }
    if (version / 1000 < oldestCuda) {
      unusable = {"NVIDIA's driver (" + driver + ") is too old; update it to one for CUDA " +
                  std::to_string(oldestCuda) + " or later"};
      return;
    }

    int count = 0;
    api.check(api.cuDeviceGetCount(&count), "count the devices");
    if (count == 0)
      throw Failure("NVIDIA's driver found no card");
    for (int ordinal = 0; ordinal < count; ++ordinal)
      add(query(ordinal, driver), version / 1000);
  }

  std::vector<DeviceInfo> devices() const override {
    std::vector<DeviceInfo> infos;
    infos.reserve(cards.size());
    for (const CudaDevice &card : cards)
      infos.push_back(card.info);
    return infos;
  }

  std::vector<std::string> unusableGpus() const override { return unusable; }

  std::unique_ptr<Backend> open(std::size_t index) override {
    return openCudaDevice(api, cards.at(index));
  }

private:
  void add(CudaDevice card, int driverMajor) {
    try {
      card.compiler.library = findNvrtc(driverMajor, card.compiler.capability);
    } catch (const Failure &failure) {
      return unusable.push_back(card.info.name + " " + failure.what());
    }
    card.info.compiler = card.compiler.describe();
    card.info.isTested = isTested(card.compiler);
    cards.push_back(std::move(card));
  }

  /// The card has no compiler yet.
  CudaDevice query(int ordinal, const std::string &driver) const {
    const auto check = [&](CUresult result) { api.check(result, "query a device"); };
    CUdevice handle = 0;
    check(api.cuDeviceGet(&handle, ordinal));
    const auto attribute = [&](CUdevice_attribute which) {
      int value = 0;
      check(api.cuDeviceGetAttribute(&value, which, handle));
      return static_cast<unsigned>(value);
    };
    std::array<char, 256> name{};
    check(api.cuDeviceGetName(name.data(), name.size() - 1, handle));
    std::size_t memory = 0;
    check(api.cuDeviceTotalMem(&memory, handle));
    const int capability = 10 * attribute(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR) +
                           attribute(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR);

    return {handle,
            {.capability = capability},
            attribute(CU_DEVICE_ATTRIBUTE_MAX_PITCH),
            {.api = Api::Cuda,
             .name = name.data(),
             .driver = driver,
             .vendor = pciNvidia,
             .isGpu = true,
             .isDiscrete = attribute(CU_DEVICE_ATTRIBUTE_INTEGRATED) == 0,
             .hasWatchdog = attribute(CU_DEVICE_ATTRIBUTE_KERNEL_EXEC_TIMEOUT) != 0,
             .kernelsReachPinned = attribute(CU_DEVICE_ATTRIBUTE_UNIFIED_ADDRESSING) != 0,
             .hasWarpBarriers = attribute(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR) >= 7,
             .batchesLaunches = true,
             .computeUnits = attribute(CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT),
             .maxGroupSize = attribute(CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK),
             .sharedMemory = attribute(CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK),
             .maxArgumentSize = 4096,
             .memory = memory}};
  }

  CudaApi api = loadDriver();
  std::vector<CudaDevice> cards;
  std::vector<std::string> unusable;
};

} // namespace
} // namespace brook::rt

BROOK_DEFINE_PLUGIN(brook::rt::CudaPlatform);
