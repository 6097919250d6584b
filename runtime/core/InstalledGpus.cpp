#include "core/InstalledGpus.h"

#include "core/Backend.h"
#include "support/Glob.h"

#include <fstream>
#include <map>

namespace fs = std::filesystem;

namespace brook::rt {

/// A container's /sys shows all of the host's cards, and its /dev only those that it was given.
std::vector<InstalledGpu> installedGpus(const fs::path &root) {
  std::map<unsigned, fs::path> firstNodes;
  for (const fs::path &node : findMatches(root, "dev/nvidia[0-9]*"))
    firstNodes.try_emplace(pciNvidia, node);
  for (const fs::path &node : findMatches(root, "dev/dri/renderD*")) {
    std::ifstream file(root / "sys/class/drm" / node.filename() / "device/vendor");
    if (unsigned vendor = 0; file >> std::hex >> vendor)
      firstNodes.try_emplace(vendor, node);
  }

  std::vector<InstalledGpu> gpus;
  for (const auto &[vendor, name] :
       {std::pair(pciNvidia, "NVIDIA"), {pciAmd, "AMD"}, {pciIntel, "Intel"}})
    if (firstNodes.contains(vendor))
      gpus.push_back({firstNodes[vendor], vendor, name});
  return gpus;
}

} // namespace brook::rt
