#include "generator/CachedGenerator.h"

#include "core/Plugins.h"
#include "generator/Serialization.h"
#include "support/ForkSafety.h"

namespace brook::rt {
namespace {

using nlohmann::json;

constexpr const char *pluginName = "generator";

const GeneratorPlugin &plugin() {
  return *madeOnce([] { return &loadPlugin<GeneratorPlugin>(pluginName, "brookGenerator"); });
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
std::optional<Result> memoized(const Device &device, OnMiss onMiss, const char *name,
                               Result (*GeneratorPlugin::*function)(Parameters...),
                               const auto &...arguments) {
  const std::string key = encode(json::array({stamp(), name, arguments...}));
  if (const std::optional<std::string> known = device.recall(key))
    return json::from_cbor(*known).get<Result>();
  if (onMiss == OnMiss::GiveUp)
    return std::nullopt;
  Result result = (plugin().*function)(arguments...);
  device.remember(key, encode(result));
  return result;
}

} // namespace

std::optional<schedule::Traits> analyzeKernel(const Device &device, OnMiss onMiss,
                                              std::string_view ir) {
  return memoized(device, onMiss, "analyze", &GeneratorPlugin::analyze, ir);
}

std::optional<std::string> generateVariant(const Device &device, OnMiss onMiss, std::string_view ir,
                                           const schedule::Schedule &schedule, Api api,
                                           bool contracts) {
  return memoized(device, onMiss, "generate", &GeneratorPlugin::generate, ir, schedule, api,
                  contracts);
}

std::optional<FusedText> fuseKernels(const Device &device, OnMiss onMiss, const std::string &name,
                                     const std::vector<std::string> &irOfCalls,
                                     const schedule::Chain &chain, bool contracts) {
  return memoized(device, onMiss, "fuse", &GeneratorPlugin::fuse, name, irOfCalls, chain,
                  contracts);
}

} // namespace brook::rt
