// Loads the plug-ins that lie beside libbrook: the GPU back ends and the kernel generator.
#pragma once

#include <string>

namespace brook::rt {

const void *findInPlugin(const std::string &name, const char *symbol);

/// Tells apart two builds of one version, by size and by the time of the last change of status.
/// Some package managers give every file the same time of modification.
std::string stampOfPlugin(const std::string &name);

/// The table `symbol` of the plug-in `name`.so. It starts with the plug-in's version. A Failure
/// says why there is none, or that it is of another version.
template <class Table> const Table &loadPlugin(const std::string &name, const char *symbol) {
  return *static_cast<const Table *>(findInPlugin(name, symbol));
}

} // namespace brook::rt
