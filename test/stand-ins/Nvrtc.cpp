// An NVRTC of the release STAND_IN_MAJOR, whose "binaries" name that release and their target. Like
// the toolkit's, it opens its built-ins by their bare name, and has no run path to find them by.
#include <algorithm>
#include <array>
#include <dlfcn.h>
#include <nvrtc.h>
#include <span>
#include <string>

struct _nvrtcProgram { // NOLINT(bugprone-reserved-identifier)
  std::string output;
};

namespace {

#if STAND_IN_MAJOR == 12
constexpr std::array architectures{50, 61, 75, 86, 90};
#else
constexpr std::array architectures{75, 86, 90, 120};
#endif

nvrtcResult outputSize(nvrtcProgram program, size_t *size) {
  *size = program->output.size();
  return NVRTC_SUCCESS;
}

nvrtcResult output(nvrtcProgram program, char *bytes) {
  std::ranges::copy(program->output, bytes);
  return NVRTC_SUCCESS;
}

} // namespace

extern "C" {

nvrtcResult nvrtcVersion(int *major, int *minor) {
  *major = STAND_IN_MAJOR;
  *minor = 99; // No real release has built-ins of this name.
  return NVRTC_SUCCESS;
}

nvrtcResult nvrtcGetNumSupportedArchs(int *count) {
  *count = architectures.size();
  return NVRTC_SUCCESS;
}

nvrtcResult nvrtcGetSupportedArchs(int *list) {
  std::ranges::copy(architectures, list);
  return NVRTC_SUCCESS;
}

nvrtcResult nvrtcCreateProgram(nvrtcProgram *program, const char *, const char *, int,
                               const char *const *, const char *const *) {
  *program = new _nvrtcProgram;
  return NVRTC_SUCCESS;
}

nvrtcResult nvrtcDestroyProgram(nvrtcProgram *program) {
  delete *program;
  return NVRTC_SUCCESS;
}

nvrtcResult nvrtcCompileProgram(nvrtcProgram program, int count, const char *const *options) {
  const std::string release = std::to_string(STAND_IN_MAJOR);
  if (!dlopen(("libnvrtc-builtins.so." + release + ".99").c_str(), RTLD_LAZY)) {
    program->output = dlerror();
    return NVRTC_ERROR_BUILTIN_OPERATION_FAILURE;
  }
  for (const std::string_view option : std::span(options, count))
    if (option.starts_with("--gpu-architecture="))
      program->output = ("NVRTC " + release + " for ").append(option.substr(option.find('=') + 1));
  return NVRTC_SUCCESS;
}

const char *nvrtcGetErrorString(nvrtcResult) { return "the stand-in failed"; }
nvrtcResult nvrtcGetCUBINSize(nvrtcProgram program, size_t *n) { return outputSize(program, n); }
nvrtcResult nvrtcGetCUBIN(nvrtcProgram program, char *bytes) { return output(program, bytes); }
nvrtcResult nvrtcGetPTXSize(nvrtcProgram program, size_t *n) { return outputSize(program, n); }
nvrtcResult nvrtcGetPTX(nvrtcProgram program, char *bytes) { return output(program, bytes); }
nvrtcResult nvrtcGetProgramLogSize(nvrtcProgram program, size_t *n) {
  return outputSize(program, n);
}
nvrtcResult nvrtcGetProgramLog(nvrtcProgram program, char *bytes) { return output(program, bytes); }

} // extern "C"
