#include "opencl/OpenCLDevice.h"

#include <algorithm>
#include <bit>
#include <optional>
#include <pthread.h>

namespace brook::rt {
namespace {

bool hasExtension(const cl::Device &device, const std::string &name) {
  return (" " + device.getInfo<CL_DEVICE_EXTENSIONS>() + " ").find(" " + name + " ") !=
         std::string::npos;
}

bool isNvidia(const cl::Device &device) {
  return hasExtension(device, "cl_nv_device_attribute_query");
}

std::optional<cl_uint> nvidiaAttribute(const cl::Device &device, cl_device_info name) {
  if (!isNvidia(device))
    return std::nullopt;
  cl_uint value = 0;
  device.getInfo(name, &value);
  return value;
}

/// A driver for the CPU keeps a whole group's private memory on the stack of one of its threads.
std::size_t defaultStackSize() {
  pthread_attr_t attributes;
  std::size_t size = 0;
  pthread_attr_init(&attributes);
  pthread_attr_getstacksize(&attributes, &size);
  pthread_attr_destroy(&attributes);
  return size;
}

bool hasOwnMemory(const cl::Device &device) {
  cl_bool isUnified = CL_FALSE;
  device.getInfo(CL_DEVICE_HOST_UNIFIED_MEMORY, &isUnified);
  return isGpu(device) && !isUnified;
}

/// Those of docs/drivers.md that pass the execution tests, and whose known flaws are steered round.
bool isTested(const cl::Device &device, const std::string &driver) {
  if (isGpu(device))
    return nvidiaAttribute(device, CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV) == 9U;
  return std::ranges::any_of(
      std::array{"Portable Computing Language 3.1", "Intel(R) OpenCL 2026.", "Oclgrind "},
      [&](const char *known) { return driver.starts_with(known); });
}

bool hasFastFma(const cl::Device &device, [[maybe_unused]] const std::string &driver) {
#ifdef __x86_64__
  // Intel's runtime uses the processor's instruction, and does not say so.
  if (!isGpu(device) && driver.starts_with("Intel(R) OpenCL "))
    return __builtin_cpu_supports("fma");
#endif
  return (device.getInfo<CL_DEVICE_SINGLE_FP_CONFIG>() & CL_FP_FMA) != 0;
}

/// For the macros, see codegen::openCLDialect.
std::string buildOptions(const cl::Device &device, const std::string &driver) {
  // Without -w, drivers that are built on Clang count their warnings on the program's stderr.
  std::string options = "-cl-std=CL1.2 -w";
  if (device.getInfo<CL_DEVICE_SINGLE_FP_CONFIG>() & CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT)
    options += " -cl-fp32-correctly-rounded-divide-sqrt";
  if (!hasFastFma(device, driver))
    options += " -DBRK_SLOW_FMA";
  // PoCL's vectoriser may take an address from a quotient in a lane that is masked off.
  if (!isGpu(device) && driver.starts_with("Portable Computing Language "))
    options += " -DBRK_SCALAR_DIVISION";
  // Oclgrind cannot run some of the intrinsics that its own optimiser and inliner make.
  if (driver.starts_with("Oclgrind "))
    options += " -cl-opt-disable -DBRK_NO_INLINING";
  return options;
}

std::vector<std::string> findDeviations(const cl::Device &device, const std::string &driver) {
  cl_device_fp_config floats = device.getInfo<CL_DEVICE_SINGLE_FP_CONFIG>();
  if (!isGpu(device))
    floats |= CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT; // A CPU has no other way.
  std::vector<std::string> deviations;
  for (const auto &[promise, otherwise] :
       {std::pair(CL_FP_DENORM, "may flush subnormal floats to zero"),
        {CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT, "cannot round float division and sqrt correctly"},
        {CL_FP_INF_NAN, "has no float infinities or NaNs"},
        {CL_FP_ROUND_TO_NEAREST, "rounds floats towards zero"}})
    if (!(floats & promise))
      deviations.emplace_back(otherwise);
  // It has doubles only if RUSTICL_FEATURES asks for them, and then reports them as sound.
  if (driver.starts_with("rusticl ") && device.getInfo<CL_DEVICE_NAME>().starts_with("llvmpipe") &&
      device.getInfo<CL_DEVICE_DOUBLE_FP_CONFIG>() != 0)
    deviations.emplace_back("can get doubles wrong: fma, fmod, remainder, sin, and x / 0.0");
  return deviations;
}

} // namespace

bool isGpu(const cl::Device &device) {
  // A simulator claims to be of every type.
  return (device.getInfo<CL_DEVICE_TYPE>() & (CL_DEVICE_TYPE_GPU | CL_DEVICE_TYPE_CPU)) ==
         CL_DEVICE_TYPE_GPU;
}

std::string findObstacle(const cl::Device &device) {
  if (!device.getInfo<CL_DEVICE_AVAILABLE>())
    return "is not available";
  if (!device.getInfo<CL_DEVICE_COMPILER_AVAILABLE>())
    return "has no compiler";
  if (device.getInfo<CL_DEVICE_OPENCL_C_VERSION>() < "OpenCL C 1.2")
    return "is older than OpenCL 1.2";
  if (device.getInfo<CL_DEVICE_PROFILE>() != "FULL_PROFILE" &&
      !hasExtension(device, "cles_khr_int64"))
    return "has no 64-bit integers, which every kernel needs for its offsets";
  if ((device.getInfo<CL_DEVICE_ENDIAN_LITTLE>() != 0) !=
      (std::endian::native == std::endian::little))
    return "has another byte order than the host";
  return "";
}

DeviceInfo describeDevice(const cl::Platform &platform, const cl::Device &device) {
  const std::string driver =
      platform.getInfo<CL_PLATFORM_NAME>() + " " + device.getInfo<CL_DRIVER_VERSION>();
  // Only NVIDIA's driver tells. Linux's own drivers all reset a GPU that stays busy.
  const std::optional<cl_uint> timesOut = nvidiaAttribute(device, CL_DEVICE_KERNEL_EXEC_TIMEOUT_NV);
  return {.api = Api::OpenCL,
          .name = device.getInfo<CL_DEVICE_NAME>(),
          .driver = driver,
          .compiler = buildOptions(device, driver),
          .vendor = device.getInfo<CL_DEVICE_VENDOR_ID>(),
          .isGpu = isGpu(device),
          .isDiscrete = hasOwnMemory(device),
          .hasWatchdog = timesOut.value_or(isGpu(device)) != 0,
          .isTested = isTested(device, driver),
          .hasDouble = device.getInfo<CL_DEVICE_DOUBLE_FP_CONFIG>() != 0,
          .deviations = findDeviations(device, driver),
          .batchesLaunches = isGpu(device),
          .computeUnits = device.getInfo<CL_DEVICE_MAX_COMPUTE_UNITS>(),
          .maxGroupSize = static_cast<unsigned>(
              std::min(device.getInfo<CL_DEVICE_MAX_WORK_GROUP_SIZE>(),
                       device.getInfo<CL_DEVICE_MAX_WORK_ITEM_SIZES>().front())),
          // NVIDIA's driver reports 256 for a kernel, and runs larger groups all the same. The
          // other tested ones give every kernel the device's limit.
          .programsLimitGroups = !isTested(device, driver) && !isNvidia(device),
          .sharedMemory = device.getInfo<CL_DEVICE_LOCAL_MEM_SIZE>(),
          .privateMemory = isGpu(device) ? SIZE_MAX : defaultStackSize() / 2,
          .maxArgumentSize = device.getInfo<CL_DEVICE_MAX_PARAMETER_SIZE>(),
          .memory = device.getInfo<CL_DEVICE_GLOBAL_MEM_SIZE>()};
}

} // namespace brook::rt
