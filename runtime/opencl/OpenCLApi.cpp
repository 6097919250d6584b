#include "opencl/OpenCLApi.h"

namespace brook::rt {
namespace {

std::string nameOf(cl_int code) {
  switch (code) {
#define ERROR(name)                                                                                \
  case name:                                                                                       \
    return #name
    ERROR(CL_BUILD_PROGRAM_FAILURE);
    ERROR(CL_COMPILER_NOT_AVAILABLE);
    ERROR(CL_DEVICE_NOT_AVAILABLE);
    ERROR(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
    ERROR(CL_INVALID_ARG_SIZE);
    ERROR(CL_INVALID_BINARY);
    ERROR(CL_INVALID_BUFFER_SIZE);
    ERROR(CL_INVALID_BUILD_OPTIONS);
    ERROR(CL_INVALID_COMMAND_QUEUE);
    ERROR(CL_INVALID_CONTEXT);
    ERROR(CL_INVALID_GLOBAL_WORK_SIZE);
    ERROR(CL_INVALID_KERNEL_ARGS);
    ERROR(CL_INVALID_KERNEL_NAME);
    ERROR(CL_INVALID_MEM_OBJECT);
    ERROR(CL_INVALID_VALUE);
    ERROR(CL_INVALID_WORK_GROUP_SIZE);
    ERROR(CL_INVALID_WORK_ITEM_SIZE);
    ERROR(CL_MEM_COPY_OVERLAP);
    ERROR(CL_MEM_OBJECT_ALLOCATION_FAILURE);
    ERROR(CL_OUT_OF_HOST_MEMORY);
    ERROR(CL_OUT_OF_RESOURCES);
    ERROR(CL_PROFILING_INFO_NOT_AVAILABLE);
#undef ERROR
  default:
    return "OpenCL error " + std::to_string(code);
  }
}

} // namespace

std::string describe(const cl::Error &error) {
  return std::string(error.what()) + " gave " + nameOf(error.err());
}

} // namespace brook::rt
