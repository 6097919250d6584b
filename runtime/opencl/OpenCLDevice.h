// What an OpenCL device can do, from what its driver reports and what is known of that driver.
#pragma once

#include "core/Backend.h"
#include "opencl/OpenCLApi.h"

namespace brook::rt {

bool isGpu(const cl::Device &device);

/// Why the device cannot run our programs, or empty. Completes "it ...".
std::string findObstacle(const cl::Device &device);

/// Its `compiler` holds the build options.
DeviceInfo describeDevice(const cl::Platform &platform, const cl::Device &device);

} // namespace brook::rt
