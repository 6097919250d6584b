// One NVIDIA GPU, through CUDA's driver API.
#pragma once

#include "core/Backend.h"
#include "cuda/CudaApi.h"
#include "cuda/Nvrtc.h"

namespace brook::rt {

struct CudaDevice {
  CUdevice handle;
  Nvrtc compiler;
  std::size_t maxPitch;
  DeviceInfo info;
};

/// Uses the device's primary context, and a stream that is ordered with the default stream, so that
/// the CUDA runtime and its libraries can work on the same memory with no further care.
std::unique_ptr<Backend> openCudaDevice(const CudaApi &api, const CudaDevice &device);

} // namespace brook::rt
