#include "Driver/Installation.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

namespace brookc::driver {

Installation findInstallation(const char *argv0) {
  namespace path = llvm::sys::path;
  const std::string program =
      llvm::sys::fs::getMainExecutable(argv0, reinterpret_cast<void *>(&findInstallation));
  const std::string prefix = path::parent_path(path::parent_path(program)).str();
  auto firstWith = [](const char *file, const std::string &preferred, const std::string &other) {
    return llvm::sys::fs::exists(preferred + "/" + file) ? preferred : other;
  };
  return {prefix + "/include",
          firstWith("libbrook.so", prefix + "/lib", prefix + "/" BROOK_INSTALL_LIBDIR),
          prefix + "/libexec/brook/list-devices",
          firstWith("include/stddef.h", prefix + "/lib/clang/" BROOK_CLANG_MAJOR,
                    BROOK_CLANG_LIBDIR "/clang/" BROOK_CLANG_MAJOR)};
}

} // namespace brookc::driver
