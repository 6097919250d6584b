#include "cuda/Nvrtc.h"

#include "support/SharedLibrary.h"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <cuda.h>
#include <nvrtc.h>
#include <unistd.h>
#include <vector>

namespace brook::rt {
namespace {

/// brookc places every fused multiply-add itself.
constexpr std::array options{"--std=c++17",      "--fmad=false", "--prec-div=true",
                             "--prec-sqrt=true", "--ftz=false",  "--disable-warnings"};

std::string libraryName() { return "libnvrtc.so." + std::to_string(CUDA_VERSION / 1000); }

/// The library in one of the usual places for a toolkit, or empty.
std::string findInToolkit() {
  std::vector<std::string> folders;
  for (const char *variable : {"CUDA_HOME", "CUDA_PATH"})
    if (const char *root = std::getenv(variable))
      folders.push_back(std::string(root) + "/lib64");
  folders.insert(folders.end(), {BROOK_CUDA_LIBRARY_DIR, "/usr/local/cuda/lib64"});
  for (const std::string &folder : folders)
    if (std::string path = folder + "/" + libraryName(); access(path.c_str(), R_OK) == 0)
      return path;
  return "";
}

SharedLibrary loadLibrary() {
  try {
    return SharedLibrary(libraryName());
  } catch (const Failure &failure) {
    if (const std::string path = findInToolkit(); !path.empty())
      return SharedLibrary(path);
    throw Failure(std::string("NVRTC is missing (") + failure.what() +
                  "); install the CUDA toolkit, or point CUDA_HOME at it");
  }
}

struct NvrtcApi {
  SharedLibrary library = loadLibrary();

  BROOK_IMPORT(nvrtcCompileProgram);
  BROOK_IMPORT(nvrtcCreateProgram);
  BROOK_IMPORT(nvrtcDestroyProgram);
  BROOK_IMPORT(nvrtcGetCUBIN);
  BROOK_IMPORT(nvrtcGetCUBINSize);
  BROOK_IMPORT(nvrtcGetErrorString);
  BROOK_IMPORT(nvrtcGetNumSupportedArchs);
  BROOK_IMPORT(nvrtcGetPTX);
  BROOK_IMPORT(nvrtcGetPTXSize);
  BROOK_IMPORT(nvrtcGetProgramLog);
  BROOK_IMPORT(nvrtcGetProgramLogSize);
  BROOK_IMPORT(nvrtcGetSupportedArchs);
};

const NvrtcApi &nvrtc() {
  static const NvrtcApi api;
  return api;
}

void check(nvrtcResult result) {
  if (result != NVRTC_SUCCESS)
    throw Failure(nvrtc().nvrtcGetErrorString(result));
}

/// The newest architecture that NVRTC knows and the card can run.
int nearestArchitecture(int capability) {
  int count = 0;
  check(nvrtc().nvrtcGetNumSupportedArchs(&count));
  std::vector<int> known(count);
  check(nvrtc().nvrtcGetSupportedArchs(known.data()));
  std::erase_if(known, [&](int architecture) { return architecture > capability; });
  if (known.empty())
    throw Failure(libraryName() + " no longer supports sm_" + std::to_string(capability));
  return std::ranges::max(known);
}

class Compilation {
public:
  explicit Compilation(const std::string &source) {
    check(nvrtc().nvrtcCreateProgram(&program, source.c_str(), "kernel.cu", 0, nullptr, nullptr));
  }
  Compilation(const Compilation &) = delete;
  Compilation &operator=(const Compilation &) = delete;
  ~Compilation() { nvrtc().nvrtcDestroyProgram(&program); }

  void run(const std::string &architecture) {
    std::vector<const char *> arguments(options.begin(), options.end());
    arguments.push_back(architecture.c_str());
    const nvrtcResult result =
        nvrtc().nvrtcCompileProgram(program, static_cast<int>(arguments.size()), arguments.data());
    if (result != NVRTC_SUCCESS)
      throw Failure(fetch(nvrtc().nvrtcGetProgramLogSize, nvrtc().nvrtcGetProgramLog));
  }

  template <typename GetSize, typename Get> std::string fetch(GetSize getSize, Get get) const {
    std::size_t size = 0;
    check(getSize(program, &size));
    std::string bytes(size, '\0');
    check(get(program, bytes.data()));
    return bytes;
  }

private:
  nvrtcProgram program = nullptr;
};

} // namespace

void requireNvrtc() {
  if (findInToolkit().empty())
    nvrtc();
}

std::string describeNvrtc(int capability) {
  std::string text = libraryName() + " sm_" + std::to_string(capability);
  for (const char *option : options)
    text.append(" ").append(option);
  return text;
}

std::string compileWithNvrtc(const std::string &source, int capability) {
  const int architecture = nearestArchitecture(capability);
  Compilation compilation(source);
  if (architecture == capability) {
    compilation.run("--gpu-architecture=sm_" + std::to_string(architecture));
    return compilation.fetch(nvrtc().nvrtcGetCUBINSize, nvrtc().nvrtcGetCUBIN);
  }
  compilation.run("--gpu-architecture=compute_" + std::to_string(architecture));
  return compilation.fetch(nvrtc().nvrtcGetPTXSize, nvrtc().nvrtcGetPTX);
}

} // namespace brook::rt
