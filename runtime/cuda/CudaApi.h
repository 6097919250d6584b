// The part of CUDA's driver API that the back end uses, looked up at run time.
#pragma once

#include "support/SharedLibrary.h"

#include <cuda.h>

namespace brook::rt {

struct CudaApi {
  SharedLibrary library{"libcuda.so.1"};

  BROOK_IMPORT(cuCtxGetCurrent);
  BROOK_IMPORT(cuCtxSetCurrent);
  BROOK_IMPORT(cuDeviceGet);
  BROOK_IMPORT(cuDeviceGetAttribute);
  BROOK_IMPORT(cuDeviceGetCount);
  BROOK_IMPORT(cuDeviceGetName);
  BROOK_IMPORT(cuDevicePrimaryCtxRetain);
  BROOK_IMPORT(cuDeviceTotalMem);
  BROOK_IMPORT(cuDriverGetVersion);
  BROOK_IMPORT(cuEventCreate);
  BROOK_IMPORT(cuEventQuery);
  BROOK_IMPORT(cuEventRecord);
  BROOK_IMPORT(cuEventSynchronize);
  BROOK_IMPORT(cuFuncGetAttribute);
  BROOK_IMPORT(cuGetErrorName);
  BROOK_IMPORT(cuGetErrorString);
  BROOK_IMPORT(cuInit);
  BROOK_IMPORT(cuLaunchHostFunc);
  BROOK_IMPORT(cuLaunchKernel);
  BROOK_IMPORT(cuMemAlloc);
  BROOK_IMPORT(cuMemFree);
  BROOK_IMPORT(cuMemHostAlloc);
  BROOK_IMPORT(cuMemcpy3DAsync);
  BROOK_IMPORT(cuMemcpyAsync);
  BROOK_IMPORT(cuMemsetD8Async);
  BROOK_IMPORT(cuModuleGetFunction);
  BROOK_IMPORT(cuModuleLoadDataEx);
  BROOK_IMPORT(cuModuleUnload);
  BROOK_IMPORT(cuPointerGetAttributes);
  BROOK_IMPORT(cuStreamCreate);
  BROOK_IMPORT(cuStreamSynchronize);
  // By its first name, so that a driver older than the headers is reported as that.
  decltype(::cuEventElapsedTime) *elapsedTime =
      library.find<decltype(::cuEventElapsedTime)>("cuEventElapsedTime");

  std::string describe(CUresult result) const {
    const char *name = nullptr;
    const char *text = nullptr;
    if (cuGetErrorName(result, &name) != CUDA_SUCCESS ||
        cuGetErrorString(result, &text) != CUDA_SUCCESS)
      return "CUDA error " + std::to_string(result);
    return std::string(text) + " (" + name + ")";
  }

  /// Whether the context is unusable from then on.
  static bool isSticky(CUresult result) {
    switch (result) {
    case CUDA_ERROR_ASSERT:
    case CUDA_ERROR_ECC_UNCORRECTABLE:
    case CUDA_ERROR_EXTERNAL_DEVICE:
    case CUDA_ERROR_HARDWARE_STACK_ERROR:
    case CUDA_ERROR_ILLEGAL_ADDRESS:
    case CUDA_ERROR_ILLEGAL_INSTRUCTION:
    case CUDA_ERROR_INVALID_ADDRESS_SPACE:
    case CUDA_ERROR_INVALID_PC:
    case CUDA_ERROR_LAUNCH_FAILED:
    case CUDA_ERROR_LAUNCH_TIMEOUT:
    case CUDA_ERROR_MISALIGNED_ADDRESS:
    case CUDA_ERROR_NVLINK_UNCORRECTABLE:
      return true;
    default:
      return false;
    }
  }

  /// `action` completes "cannot ...".
  void check(CUresult result, const char *action) const {
    if (result == CUDA_SUCCESS)
      return;
    const std::string message = std::string("cannot ") + action + ": " + describe(result);
    if (result == CUDA_ERROR_OUT_OF_MEMORY)
      throw OutOfMemory(message);
    throw Failure(message);
  }
};

} // namespace brook::rt
