// The CUDA plug-in's entry point: finds the cards that this build can use.
#include "core/Platform.h"
#include "cuda/CudaBackend.h"
#include "cuda/Nvrtc.h"

#include <fstream>

namespace brook::rt {
namespace {

constexpr int oldestCapability = CUDA_VERSION >= 13000 ? 75 : 50;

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

class CudaPlatform final : public Platform {
public:
  CudaPlatform() {
    int version = 0;
    api.check(api.cuDriverGetVersion(&version), "query NVIDIA's driver");
    const std::string driver = describeDriver(version);
    if (version / 1000 < CUDA_VERSION / 1000)
      throw Failure("NVIDIA's driver (" + driver + ") is too old for this build, which uses CUDA " +
                    std::to_string(CUDA_VERSION / 1000));
    api.check(api.cuInit(0), "start CUDA");

    int count = 0;
    api.check(api.cuDeviceGetCount(&count), "count the devices");
    for (int ordinal = 0; ordinal < count; ++ordinal)
      if (CudaDevice card = query(ordinal, driver); card.capability >= oldestCapability)
        cards.push_back(std::move(card));
    if (cards.empty())
      throw Failure("there is no card of architecture sm_" + std::to_string(oldestCapability) +
                    " or later");
    requireNvrtc();
  }

  std::vector<DeviceInfo> devices() const override {
    std::vector<DeviceInfo> infos;
    infos.reserve(cards.size());
    for (const CudaDevice &card : cards)
      infos.push_back(card.info);
    return infos;
  }

  std::unique_ptr<Backend> open(std::size_t index) override {
    return openCudaDevice(api, cards.at(index));
  }

private:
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
            capability,
            attribute(CU_DEVICE_ATTRIBUTE_MAX_PITCH),
            {.api = Api::Cuda,
             .name = name.data(),
             .driver = driver,
             .compiler = describeNvrtc(capability),
             .isGpu = true,
             .kernelsReachPinned = attribute(CU_DEVICE_ATTRIBUTE_UNIFIED_ADDRESSING) != 0,
             .hasWarpBarriers = attribute(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR) >= 7,
             .computeUnits = attribute(CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT),
             .maxGroupSize = attribute(CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK),
             .sharedMemory = attribute(CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK),
             .maxArgumentSize = 4096,
             .memory = memory}};
  }

  CudaApi api = loadDriver();
  std::vector<CudaDevice> cards;
};

} // namespace
} // namespace brook::rt

BROOK_DEFINE_PLUGIN(brook::rt::CudaPlatform);
