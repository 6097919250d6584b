// One OpenCL device, with a context and an in-order queue of its own.
#pragma once

#include "core/Backend.h"
#include "opencl/OpenCLApi.h"

namespace brook::rt {

/// `info.compiler` holds the build options.
std::unique_ptr<Backend> openOpenCLDevice(const cl::Device &device, const DeviceInfo &info);

} // namespace brook::rt
