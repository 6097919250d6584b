// The GPUs that Linux lets this process reach, whether or not a compute driver is installed.
#pragma once

#include <filesystem>
#include <vector>

namespace brook::rt {

struct InstalledGpu {
  std::filesystem::path node; ///< Under /dev.
  unsigned vendor;            ///< Its PCI identifier.
  const char *vendorName;
};

/// One for each of NVIDIA, AMD and Intel that has any. Tests give another `root` for /dev and /sys.
std::vector<InstalledGpu> installedGpus(const std::filesystem::path &root = "/");

} // namespace brook::rt
