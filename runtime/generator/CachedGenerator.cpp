#include "generator/CachedGenerator.h"

#include "core/Plugins.h"
#include "generator/Serialization.h"
#include "support/ForkSafety.h"

namespace brook::rt {
namespace {

using nlohmann::json;

constexpr const char *pluginName = "generator";

/// No thread waits for another to load it, since the one that waits may hold the loader's lock.
const GeneratorPlugin &plugin() {
  static constinit std::atomic<const GeneratorPlugin *> loaded = nullptr;
  if (!loaded) {
    ForkSafeMutex delaysForks;
    const std::lock_guard lock(delaysForks);
    loaded = &loadPlugin<GeneratorPlugin>(pluginName, "brookGenerator");
  }
  return *loaded;
}

const std::string &stamp() {
  return madeOnce([] { return stampOfPlugin(pluginName); });
}

/// As CBOR, since a kernel's strings need not be UTF-8.
std::string encode(const json &value) {
  std::string bytes;
  json::to_cbor(value, bytes);
  return bytes;
}

template <class Result, class... Parameters>
Result memoized(const Device &device, const char *name,
                Result (*GeneratorPlugin::*function)(Parameters...), const auto &...arguments) {
  const std::string key = encode(json::array({stamp(), name, arguments...}));
  if (const std::optional<std::string> known = device.recall(key))
    return json::from_cbor(*known).get<Result>();
  Result result = (plugin().*function)(arguments...);
  device.remember(key, encode(result));
  return result;
}

} // namespace

schedule::Traits analyzeKernel(const Device &device, std::string_view ir) {
  return memoized(device, "analyze", &GeneratorPlugin::analyze, ir);
}

std::string generateVariant(const Device &device, std::string_view ir,
                            const schedule::Schedule &schedule, Api api, bool contracts) {
  return memoized(device, "generate", &GeneratorPlugin::generate, ir, schedule, api, contracts);
}

FusedText fuseKernels(const Device &device, const std::string &name,
                      const std::vector<std::string> &irOfCalls, const schedule::Chain &chain,
                      bool contracts) {
  return memoized(device, "fuse", &GeneratorPlugin::fuse, name, irOfCalls, chain, contracts);
}

} // namespace brook::rt
