// OpenCL-CLHPP, set to version 1.2 and to throw, and the meaning of what it throws.
#pragma once

#include "support/Failure.h"

#define CL_HPP_TARGET_OPENCL_VERSION 120
#define CL_HPP_MINIMUM_OPENCL_VERSION 120
#define CL_HPP_ENABLE_EXCEPTIONS
#include <CL/opencl.hpp>

#include <string>

namespace brook::rt {

/// As in "clFinish gave CL_OUT_OF_RESOURCES".
std::string describe(const cl::Error &error);

inline bool isOutOfMemory(const cl::Error &error) {
  return error.err() == CL_MEM_OBJECT_ALLOCATION_FAILURE || error.err() == CL_OUT_OF_HOST_MEMORY ||
         error.err() == CL_INVALID_BUFFER_SIZE;
}

} // namespace brook::rt
