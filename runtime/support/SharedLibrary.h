// Plug-ins and vendors' libraries are loaded at run time, so that a missing one is only a missing
// back end.
#pragma once

#include "support/Failure.h"

#include <dlfcn.h>
#include <string>

namespace brook::rt {

/// Never unloaded: drivers leave threads and exit handlers behind.
class SharedLibrary {
public:
  explicit SharedLibrary(const std::string &path)
      : handle(dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL)) {
    if (!handle)
      throw Failure(dlerror());
  }

  template <typename Function> Function *find(const char *name) const {
    void *symbol = dlsym(handle, name);
    if (!symbol)
      throw Failure(dlerror());
    return reinterpret_cast<Function *>(symbol);
  }

private:
  void *handle;
};

} // namespace brook::rt

#define BROOK_QUOTE(name) #name

/// Declares a member that points to the function `name` of the member `library`. If a header
/// renames the function by macro, as cuda.h does, both the member and the symbol follow.
// NOLINTBEGIN(bugprone-macro-parentheses)
#define BROOK_IMPORT(name)                                                                         \
  decltype(::name) *name = library.find<decltype(::name)>(BROOK_QUOTE(name))
// NOLINTEND(bugprone-macro-parentheses)
