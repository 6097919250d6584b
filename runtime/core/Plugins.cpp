#include "core/Plugins.h"

#include "core/Version.h"
#include "support/SharedLibrary.h"

#include <filesystem>
#include <string_view>
#include <sys/stat.h>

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

fs::path locate(const std::string &plugin) {
  fs::path path = pluginFolder / (plugin + ".so");
  if (std::error_code error; !fs::exists(path, error))
    throw Failure("this build of libbrook has no such plug-in (" + path.string() + ")");
  return path;
}

} // namespace

std::string stampOfPlugin(const std::string &name) {
  const fs::path path = locate(name);
  struct stat status{};
  if (stat(path.c_str(), &status) != 0)
    throw Failure("cannot read " + path.string());
  return std::to_string(status.st_size) + ' ' + std::to_string(status.st_ctim.tv_sec) + '.' +
         std::to_string(status.st_ctim.tv_nsec);
}

const void *findInPlugin(const std::string &name, const char *symbol) {
  const fs::path path = locate(name);
  const char *const *table = SharedLibrary(path).find<const char *const>(symbol);
  if (std::string_view(*table) != version())
    throw Failure(path.string() + " is version " + *table + ", but libbrook is " + version());
  return static_cast<const void *>(table);
}

} // namespace brook::rt
