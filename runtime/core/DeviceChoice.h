// The policy that picks a back end and its default device, and explains a GPU that it passes over.
#pragma once

#include "core/Backend.h"

#include <optional>

namespace brook::rt {

struct Choice {
  Api api;
  std::size_t deviceCount;
  std::size_t defaultIndex; ///< BRT_ADAPTER, which may be out of range, or else the best device.
  std::string warning;      ///< One line on the GPUs that are passed over, or empty.
};

/// Among the devices of `named`, or with no name: CUDA's, else OpenCL's GPUs, else the CPU.
/// A Failure says why a named back end cannot start.
Choice chooseDevice(std::optional<Api> named);

/// Makes the choices that follow prefer a device that has doubles.
void noteKernelWithDoubles(const char *kernel);

} // namespace brook::rt
