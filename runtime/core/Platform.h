// The devices that one API offers. The CPU's platform is built in; each of the others is a plug-in,
// so that libbrook itself needs no driver.
#pragma once

#include "core/Backend.h"

namespace brook::rt {

/// If it has neither devices nor unusable GPUs, its constructor throws a Failure that says why.
class Platform {
public:
  virtual ~Platform() = default;

  /// GPUs come first. Listing them takes no memory on any.
  virtual std::vector<DeviceInfo> devices() const = 0;
  /// A sentence on each GPU that it found and cannot use.
  virtual std::vector<std::string> unusableGpus() const { return {}; }
  virtual std::unique_ptr<Backend> open(std::size_t index) = 0;
};

/// What a plug-in exports, as `brookPlugin`.
struct Plugin {
  const char *version;
  std::unique_ptr<Platform> (*makePlatform)();
};

/// As BRT_RUNTIME spells it.
const char *nameOf(Api api);

/// Starts the platform on the first call. A Failure says why it has no devices.
Platform &platformOf(Api api);
/// The platform's own list, even if it has no devices.
std::vector<std::string> unusableGpus(Api api);

/// Defined by the CPU back end.
std::unique_ptr<Platform> makeCpuPlatform();

} // namespace brook::rt

#define BROOK_DEFINE_PLUGIN(PlatformClass)                                                         \
  extern "C" __attribute__((visibility("default"))) const brook::rt::Plugin brookPlugin {          \
    BROOK_VERSION,                                                                                 \
        []() -> std::unique_ptr<brook::rt::Platform> { return std::make_unique<PlatformClass>(); } \
  }
