// OpenCL-CLHPP, set to version 1.2 and to throw, and the translation of what it throws.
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

/// Runs `action`, and turns OpenCL's errors into Failures.
template <typename Action> auto translatingErrors(Action action) {
  try {
    return action();
  } catch (const cl::Error &error) {
    if (error.err() == CL_MEM_OBJECT_ALLOCATION_FAILURE || error.err() == CL_OUT_OF_HOST_MEMORY ||
        error.err() == CL_INVALID_BUFFER_SIZE)
      throw OutOfMemory(describe(error));
    throw Failure(describe(error));
  }
}

} // namespace brook::rt
