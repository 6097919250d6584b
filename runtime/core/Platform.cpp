#include "core/Platform.h"

#include "core/Plugins.h"
#include "support/FloatEnvironment.h"
#include "support/ForkSafety.h"

#include <mutex>

namespace brook::rt {

static std::unique_ptr<Platform> loadPlatform(Api api) {
  const auto &plugin = loadPlugin<Plugin>(nameOf(api), "brookPlugin");
  const DefaultFloatEnvironment forTheDriversThreads;
  return plugin.makePlatform();
}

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
      attempt.platform = api == Api::Cpu ? makeCpuPlatform() : loadPlatform(api);
    } catch (const Failure &failure) {
      attempt.failure = failure.what();
    }
  });
  if (!attempt.platform)
    throw Failure(attempt.failure);
  return *attempt.platform;
}

} // namespace brook::rt
