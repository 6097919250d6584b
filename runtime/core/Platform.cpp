#include "core/Platform.h"

#include "core/Version.h"
#include "support/FloatEnvironment.h"
#include "support/ForkSafety.h"
#include "support/SharedLibrary.h"

#include <filesystem>
#include <mutex>
#include <string_view>

namespace fs = std::filesystem;

namespace brook::rt {
namespace {

/// It lies beside the real libbrook, which may have been loaded through a link.
fs::path findPluginFolder() {
  Dl_info self{};
  dladdr(reinterpret_cast<void *>(&findPluginFolder), &self);
  std::error_code error;
  return fs::canonical(self.dli_fname, error).parent_path() / BROOK_PLUGIN_DIR;
}

/// Found on loading, because libbrook's path may be relative to a folder that the program leaves.
const fs::path &pluginFolder = *new fs::path(findPluginFolder());

std::unique_ptr<Platform> loadPlugin(Api api) {
  const fs::path path = pluginFolder / (std::string(nameOf(api)) + ".so");
  if (std::error_code error; !fs::exists(path, error))
    throw Failure("this build of libbrook has no such plug-in (" + path.string() + ")");

  const Plugin *plugin = SharedLibrary(path).find<const Plugin>("brookPlugin");
  if (std::string_view(plugin->version) != version())
    throw Failure(path.string() + " is version " + plugin->version + ", but libbrook is " +
                  version());
  const DefaultFloatEnvironment forTheDriversThreads;
  return plugin->makePlatform();
}

} // namespace

const char *nameOf(Api api) {
  switch (api) {
  case Api::Cuda:
    return "cuda";
  case Api::OpenCL:
    return "opencl";
  case Api::Cpu:
    break;
  }
  return "cpu";
}

Platform &platformOf(Api api) {
  struct Attempt {
    std::once_flag once;
    std::unique_ptr<Platform> platform;
    std::string failure;
  };
  auto &attempts = madeOnce([] { return std::array<Attempt, 3>(); });

  Attempt &attempt = attempts[static_cast<std::size_t>(api)];
  std::call_once(attempt.once, [&] {
    try {
      attempt.platform = api == Api::Cpu ? makeCpuPlatform() : loadPlugin(api);
    } catch (const Failure &failure) {
      attempt.failure = failure.what();
    }
  });
  if (!attempt.platform)
    throw Failure(attempt.failure);
  return *attempt.platform;
}

} // namespace brook::rt
