#include "Driver/Installation.h"

#include "clang/Basic/Version.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

namespace brookc::driver {

Installation findInstallation(const char *argv0) {
  namespace path = llvm::sys::path;
  const std::string program =
      llvm::sys::fs::getMainExecutable(argv0, reinterpret_cast<void *>(&findInstallation));
  const std::string prefix = path::parent_path(path::parent_path(program)).str();
  const std::string bundled = prefix + "/lib/clang/" CLANG_VERSION_MAJOR_STRING;
  return {prefix + "/include", prefix + "/lib", prefix + "/libexec/brook/list-devices",
          llvm::sys::fs::exists(bundled + "/include/stddef.h") ? bundled
                                                               : BROOK_LLVM_LIBRARY_DIR
              "/clang/" CLANG_VERSION_MAJOR_STRING};
}

} // namespace brookc::driver
