#include "opencl/PoclCache.h"

#include <cstdlib>
#include <filesystem>
#include <unistd.h>

namespace fs = std::filesystem;

namespace brook::rt {
namespace {

constexpr const char *variable = "POCL_CACHE_DIR";

fs::path usualFolder() {
  if (const char *base = std::getenv("XDG_CACHE_HOME"); base && *base)
    return fs::path(base) / "pocl/kcache";
  const char *home = std::getenv("HOME");
  return home ? fs::path(home) / ".cache/pocl/kcache" : "/tmp/pocl/kcache";
}

bool canCreateFilesIn(fs::path folder) {
  std::error_code error;
  folder = fs::absolute(folder, error);
  while (folder.has_relative_path() && !fs::exists(folder, error))
    folder = folder.parent_path();
  return fs::is_directory(folder, error) && access(folder.c_str(), W_OK | X_OK) == 0;
}

struct TemporaryFolder {
  TemporaryFolder() {
    std::error_code error;
    path = fs::temp_directory_path(error) / "brook-pocl-XXXXXX";
    if (error || !mkdtemp(path.data()))
      path.clear();
  }

  ~TemporaryFolder() {
    if (std::error_code error; getpid() == owner)
      fs::remove_all(path, error);
  }

  std::string path; ///< Empty if it could not be made.
  pid_t owner = getpid();
};

} // namespace

PoclCacheFallback::PoclCacheFallback() {
  if (std::getenv(variable) || canCreateFilesIn(usualFolder()))
    return;
  static const TemporaryFolder folder;
  isInUse = !folder.path.empty() && setenv(variable, folder.path.c_str(), 0) == 0;
}

PoclCacheFallback::~PoclCacheFallback() {
  if (isInUse)
    unsetenv(variable);
}

} // namespace brook::rt
