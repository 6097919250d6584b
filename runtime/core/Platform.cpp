#include "core/Platform.h"

#include "core/Plugins.h"
#include "support/FloatEnvironment.h"
#include "support/ForkSafety.h"
#include "support/Join.h"
#include "support/RandomShield.h"

#include <mutex>

namespace brook::rt {
namespace {

std::unique_ptr<Platform> loadPlatform(Api api) {
  const auto &plugin = loadPlugin<Plugin>(nameOf(api), "brookPlugin");
  const DefaultFloatEnvironment forTheDriversThreads;
  const RandomShield shield;
  return plugin.makePlatform();
}

struct Attempt {
  std::once_flag once;
  std::unique_ptr<Platform> platform;
  std::string failure; ///< Empty if there are devices.
};

const Attempt &start(Api api) {
  Attempt &attempt = madeOnce([] { return std::array<Attempt, 3>(); })[std::size_t(api)];
  std::call_once(attempt.once, [&] {
    try {
      attempt.platform = api == Api::Cpu ? makeCpuPlatform() : loadPlatform(api);
      if (attempt.platform->devices().empty())
        attempt.failure = join(attempt.platform->unusableGpus(), "; ");
    } catch (const Failure &failure) {
      attempt.failure = failure.what();
    }
  });
  return attempt;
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
  const Attempt &attempt = start(api);
  if (!attempt.failure.empty())
    throw Failure(attempt.failure);
  return *attempt.platform;
}

std::vector<std::string> unusableGpus(Api api) {
  const Attempt &attempt = start(api);
  return attempt.platform ? attempt.platform->unusableGpus() : std::vector<std::string>();
}

} // namespace brook::rt
