#include "core/ProgramBuilder.h"

#include "core/Platform.h"
#include "core/Profile.h"
#include "core/Version.h"
#include "support/Files.h"
#include "support/FloatEnvironment.h"
#include "support/Hash.h"

#include <algorithm>
#include <cctype>

namespace brook::rt {
namespace {

std::string describe(const DeviceInfo &device) {
  return device.name + " (" + nameOf(device.api) + ", driver " + device.driver + ")";
}

std::string cacheKey(const DeviceInfo &device, const std::string &source) {
  return std::string(version()) + '\n' + describe(device) + '\n' + device.compiler + '\n' + source;
}

/// The name of a fused kernel may be long, and is no identifier.
std::string fileStem(const std::string &kernel) {
  std::string stem = kernel.substr(0, 64);
  std::ranges::replace_if(stem, [](unsigned char c) { return !std::isalnum(c); }, '_');
  return stem;
}

const char *fileExtension(const DeviceInfo &device) {
  return device.api == Api::Cuda ? ".cu" : ".cl";
}

std::string reportFailedBuild(const std::string &kernel, const DeviceInfo &device,
                              const std::string &source, std::string log) {
  std::string report = "it failed to build on " + describe(device) + "\n";
  try {
    const std::filesystem::path saved =
        writeTemporaryFile("brook-" + fileStem(kernel), fileExtension(device), source);
    report += "its source is saved in " + saved.string();
  } catch (const Failure &failure) {
    report += std::string("its source is not saved: ") + failure.what();
  }
  log.erase(log.find_last_not_of(" \t\r\n") + 1);
  return report + (log.empty() ? "\nthe build log is empty" : "\nthe build log:\n" + log);
}

} // namespace

ProgramBuilder::ProgramBuilder(Backend &backend, DiskCache cache,
                               std::filesystem::path sourceFolder)
    : backend(backend), cache(std::move(cache)), sourceFolder(std::move(sourceFolder)) {}

std::unique_ptr<Program> ProgramBuilder::build(const std::string &kernel, const std::string &source,
                                               const char *entry) const {
  std::unique_ptr<Program> program = loadOrCompile(kernel, source, entry);
  program->kernel = kernel;
  program->sourceHash = hashText(source);
  return program;
}

std::unique_ptr<Program> ProgramBuilder::loadOrCompile(const std::string &kernel,
                                                       const std::string &source,
                                                       const char *entry) const {
  const DeviceInfo &device = backend.info();
  DriverGate::Pass(backend.gate).require();
  if (!sourceFolder.empty())
    replaceFile(sourceFolder / (fileStem(kernel) + "-" + hashText(source) + fileExtension(device)),
                source);

  BuildScope profile(kernel.c_str());
  const DefaultFloatEnvironment forConstantFolding;
  const std::string key = cacheKey(device, source);
  if (std::unique_ptr<Program> program = loadCached(key, entry))
    return program;

  profile.noteCacheMiss();
  try {
    const std::string binary = backend.compile(source);
    std::unique_ptr<Program> program = backend.load(binary, entry);
    cache.store(key, binary);
    return program;
  } catch (const Failure &failure) {
    backend.finish(); // Throws if an earlier launch has failed the device, and with it this build.
    throw Failure(reportFailedBuild(kernel, device, source, failure.what()));
  }
}

std::optional<std::string> ProgramBuilder::recall(const std::string &key) const {
  return cache.find(cacheKey(backend.info(), key));
}

void ProgramBuilder::remember(const std::string &key, std::string_view value) const {
  cache.storeWithoutPruning(cacheKey(backend.info(), key), value);
}

std::unique_ptr<Program> ProgramBuilder::loadCached(const std::string &key,
                                                    const char *entry) const {
  const std::optional<std::string> binary = cache.find(key);
  try {
    return binary ? backend.load(*binary, entry) : nullptr;
  } catch (const Failure &) {
    return nullptr; // The driver changed, but not its version.
  }
}

} // namespace brook::rt
