// Where the rest of the install is, found from the running program so that the tree can be moved.
#pragma once

#include <string>

namespace brookc::driver {

struct Installation {
  std::string includeDir;   ///< Holds brook/.
  std::string libraryDir;   ///< Holds libbrook.
  std::string deviceLister; ///< A program of its own, as Clang and PoCL cannot share a process.
  std::string resourceDir;  ///< Holds Clang's own headers, in include/.
};

Installation findInstallation(const char *argv0);

} // namespace brookc::driver
