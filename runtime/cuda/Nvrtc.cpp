#include "cuda/Nvrtc.h"

#include "support/SharedLibrary.h"

#include <algorithm>
#include <array>
#include <nvrtc.h>
#include <vector>

namespace fs = std::filesystem;

namespace brook::rt {
namespace {

/// brookc places every fused multiply-add itself.
constexpr std::array options{"--std=c++17",      "--fmad=false", "--prec-div=true",
                             "--prec-sqrt=true", "--ftz=false",  "--disable-warnings"};

/// Making one again costs only the look-ups, since the library stays loaded.
struct NvrtcApi {
  explicit NvrtcApi(const fs::path &path) : library(path) { loadBuiltins(path.parent_path()); }

  SharedLibrary library;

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
  BROOK_IMPORT(nvrtcVersion);

  void check(nvrtcResult result) const {
    if (result != NVRTC_SUCCESS)
      throw Failure(nvrtcGetErrorString(result));
  }

  std::vector<int> architectures() const {
    int count = 0;
    check(nvrtcGetNumSupportedArchs(&count));
    std::vector<int> known(count);
    check(nvrtcGetSupportedArchs(known.data()));
    return known;
  }

private:
  /// NVRTC opens this library by its bare name, and the toolkit's copy has no run path to find it
  /// by. The loader does find one that it has loaded.
  void loadBuiltins(const fs::path &folder) const {
    int major = 0, minor = 0;
    check(nvrtcVersion(&major, &minor));
    const fs::path path =
        folder / ("libnvrtc-builtins.so." + std::to_string(major) + "." + std::to_string(minor));
    if (std::error_code error; fs::exists(path, error))
      const SharedLibrary builtins(path);
  }
};

class Compilation {
public:
  Compilation(const NvrtcApi &api, const std::string &source)
      : api(api), hasLines(source.find("\n#line ") != std::string::npos) {
    api.check(api.nvrtcCreateProgram(&program, source.c_str(), "kernel.cu", 0, nullptr, nullptr));
  }
  Compilation(const Compilation &) = delete;
  Compilation &operator=(const Compilation &) = delete;
  ~Compilation() { api.nvrtcDestroyProgram(&program); }

  void run(const std::string &architecture) {
    std::vector<const char *> arguments(options.begin(), options.end());
    arguments.push_back(architecture.c_str());
    if (hasLines)
      arguments.push_back("--generate-line-info");
    const nvrtcResult result =
        api.nvrtcCompileProgram(program, static_cast<int>(arguments.size()), arguments.data());
    if (result != NVRTC_SUCCESS)
      throw Failure(fetch(api.nvrtcGetProgramLogSize, api.nvrtcGetProgramLog));
  }

  template <typename GetSize, typename Get> std::string fetch(GetSize getSize, Get get) const {
    std::size_t size = 0;
    api.check(getSize(program, &size));
    std::string bytes(size, '\0');
    api.check(get(program, bytes.data()));
    return bytes;
  }

private:
  const NvrtcApi &api;
  const bool hasLines; ///< Those of a .br file, from -g.
  nvrtcProgram program = nullptr;
};

} // namespace

std::string Nvrtc::describe() const {
  std::string text = library.string() + " sm_" + std::to_string(capability);
  for (const char *option : options)
    text.append(" ").append(option);
  return text;
}

std::string Nvrtc::compile(const std::string &source) const {
  const NvrtcApi api(library);
  std::vector<int> runnable = api.architectures();
  std::erase_if(runnable, [&](int architecture) { return architecture > capability; });
  if (runnable.empty())
    throw Failure(library.string() + " no longer supports sm_" + std::to_string(capability) +
                  "; point CUDA_HOME at an older toolkit");

  const int nearest = std::ranges::max(runnable);
  Compilation compilation(api, source);
  if (nearest == capability) {
    compilation.run("--gpu-architecture=sm_" + std::to_string(nearest));
    return compilation.fetch(api.nvrtcGetCUBINSize, api.nvrtcGetCUBIN);
  }
  compilation.run("--gpu-architecture=compute_" + std::to_string(nearest));
  return compilation.fetch(api.nvrtcGetPTXSize, api.nvrtcGetPTX);
}

} // namespace brook::rt
