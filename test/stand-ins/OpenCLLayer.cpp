// For LD_PRELOAD: makes the devices of a real driver, PoCL, pose as GPUs with flaws. Kernels do
// run.
//
//   STAND_IN_DEVICES      a word for each device: `cpu`, `integrated` or `discrete`, with any of
//                         `,no-doubles`, `,no-int64`, `,no-subnormals` and `,slow-fma`
//   STAND_IN_GROUP_LIMIT  every kernel's largest group
//   STAND_IN_LIMITED      the only kernel that has that limit
//   STAND_IN_MISCOMPILE   1 to have optimised programs subtract ints where they should add
//   STAND_IN_VARIANTS     `idle` to have optimised programs do nothing, `refused` to launch none
//   STAND_IN_UNBUILDABLE  a kernel whose programs do not compile
//   STAND_IN_FAILED_READ  which read of a buffer runs out of host memory, from 1
//   STAND_IN_FAULT        a kernel after whose launch nothing works
//   STAND_IN_RAND         1 to have the compiler use srand and rand
//   STAND_IN_LOG          1 to print each launch
#include "Settings.h"

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cstdio>
#include <cstring>
#include <dlfcn.h>

#define REAL(name) reinterpret_cast<decltype(&(name))>(dlsym(RTLD_NEXT, #name))

using namespace stand_in;

namespace {

std::atomic<bool> hasFaulted;

std::size_t indexOf(cl_device_id device) {
  cl_platform_id platform = nullptr;
  REAL(clGetDeviceInfo)(device, CL_DEVICE_PLATFORM, sizeof(void *), static_cast<void *>(&platform),
                        nullptr);
  std::array<cl_device_id, 8> all{};
  clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, all.size(), all.data(), nullptr);
  return std::ranges::find(all, device) - all.begin();
}

std::string nameOf(cl_kernel kernel) {
  std::array<char, 128> name{};
  clGetKernelInfo(kernel, CL_KERNEL_FUNCTION_NAME, name.size(), name.data(), nullptr);
  return name.data();
}

std::size_t groupLimit(cl_kernel kernel) {
  const std::string limited = setting("LIMITED");
  const bool isLimited = limited.empty() || nameOf(kernel) == "brk_run_" + limited;
  return isLimited ? number("GROUP_LIMIT", 1024) : 1024;
}

/// A plain program takes groups of any size.
bool isOptimized(cl_kernel kernel) {
  std::array<std::size_t, 3> required{};
  clGetKernelWorkGroupInfo(kernel, nullptr, CL_KERNEL_COMPILE_WORK_GROUP_SIZE, sizeof required,
                           required.data(), nullptr);
  return required[0] != 0;
}

/// Where the answer to a query goes.
struct Reply {
  void *value;
  std::size_t *size;

  cl_int bytes(const void *from, std::size_t count) const {
    if (value)
      std::memcpy(value, from, count);
    if (size)
      *size = count;
    return CL_SUCCESS;
  }
  cl_int text(const std::string &text) const { return bytes(text.c_str(), text.size() + 1); }
  template <class Number> cl_int as(Number number) const { return bytes(&number, sizeof number); }
};

} // namespace

extern "C" {

cl_int clGetDeviceInfo(cl_device_id device, cl_device_info name, size_t room, void *value,
                       size_t *size) {
  const std::size_t index = indexOf(device);
  const auto is = [traits = words("DEVICES").at(index)](const char *trait) {
    return traits.find(trait) != std::string::npos;
  };
  const Reply reply{value, size};
  switch (name) {
  case CL_DEVICE_NAME:
    return reply.text("Stand-in " + std::to_string(index));
  case CL_DEVICE_TYPE:
    return reply.as<cl_device_type>(is("cpu") ? CL_DEVICE_TYPE_CPU : CL_DEVICE_TYPE_GPU);
  case CL_DEVICE_HOST_UNIFIED_MEMORY:
    return reply.as<cl_bool>(!is("discrete"));
  case CL_DEVICE_MAX_COMPUTE_UNITS:
    return reply.as<cl_uint>(2);
  case CL_DEVICE_PROFILE:
    return reply.text(is("no-int64") ? "EMBEDDED_PROFILE" : "FULL_PROFILE");
  case CL_DEVICE_DOUBLE_FP_CONFIG:
    return reply.as<cl_device_fp_config>(is("no-doubles") ? 0 : CL_FP_FMA | CL_FP_DENORM);
  case CL_DEVICE_SINGLE_FP_CONFIG:
    return reply.as<cl_device_fp_config>(
        CL_FP_ROUND_TO_NEAREST | CL_FP_INF_NAN | CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT |
        (is("no-subnormals") ? 0 : CL_FP_DENORM) | (is("slow-fma") ? 0 : CL_FP_FMA));
  default:
    return REAL(clGetDeviceInfo)(device, name, room, value, size);
  }
}

cl_int clGetKernelWorkGroupInfo(cl_kernel kernel, cl_device_id device,
                                cl_kernel_work_group_info name, size_t room, void *value,
                                size_t *size) {
  if (name == CL_KERNEL_WORK_GROUP_SIZE)
    return Reply{value, size}.as<size_t>(groupLimit(kernel));
  return REAL(clGetKernelWorkGroupInfo)(kernel, device, name, room, value, size);
}

cl_program clCreateProgramWithSource(cl_context context, cl_uint, const char **strings,
                                     const size_t *lengths, cl_int *error) {
  std::string source(strings[0], lengths[0]);
  if (number("MISCOMPILE", 0) && source.find("reqd_work_group_size") != std::string::npos)
    if (const std::size_t at = source.find("(uint)a + (uint)b"); at != std::string::npos)
      source[source.find('+', at)] = '-';
  if (const std::string kernel = setting("UNBUILDABLE");
      !kernel.empty() && source.find(kernel) != std::string::npos)
    source += "\n#error unbuildable\n";
  const char *text = source.c_str();
  return REAL(clCreateProgramWithSource)(context, 1, &text, nullptr, error);
}

cl_int clBuildProgram(cl_program program, cl_uint count, const cl_device_id *devices,
                      const char *options, void (*notify)(cl_program, void *), void *data) {
  if (number("RAND", 0)) {
    std::srand(99);
    std::rand();
    random();
  }
  return hasFaulted ? CL_OUT_OF_RESOURCES
                    : REAL(clBuildProgram)(program, count, devices, options, notify, data);
}

cl_int clEnqueueNDRangeKernel(cl_command_queue queue, cl_kernel kernel, cl_uint rank,
                              const size_t *offset, const size_t *global, const size_t *local,
                              cl_uint waits, const cl_event *waitList, cl_event *event) {
  const std::size_t groupSize = local[0] * local[1] * local[2];
  if (hasFaulted)
    return CL_OUT_OF_RESOURCES;
  if (groupSize > groupLimit(kernel))
    return CL_INVALID_WORK_GROUP_SIZE;
  if (const std::string flaw = setting("VARIANTS"); !flaw.empty() && isOptimized(kernel))
    return flaw == "idle" ? CL_SUCCESS : CL_OUT_OF_RESOURCES;
  const std::string name = nameOf(kernel);
  if (number("LOG", 0))
    std::printf("launch %s: %zu groups of %zu\n", name.data(),
                global[0] * global[1] * global[2] / groupSize, groupSize);
  hasFaulted = name == "brk_run_" + setting("FAULT");
  return REAL(clEnqueueNDRangeKernel)(queue, kernel, rank, offset, global, local, waits, waitList,
                                      event);
}

cl_int clEnqueueReadBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocks, size_t offset,
                           size_t size, void *to, cl_uint waits, const cl_event *waitList,
                           cl_event *event) {
  static std::atomic<int> reads;
  if (++reads == number("FAILED_READ", 0))
    return CL_OUT_OF_HOST_MEMORY;
  return REAL(clEnqueueReadBuffer)(queue, buffer, blocks, offset, size, to, waits, waitList, event);
}

cl_int clFinish(cl_command_queue queue) {
  const cl_int result = REAL(clFinish)(queue);
  return hasFaulted ? CL_INVALID_COMMAND_QUEUE : result;
}

} // extern "C"
