// The share of the processors that the process's control groups allow it.
#pragma once

#include <filesystem>
#include <optional>

namespace brook::rt {

/// In processors, rounded up: the tightest quota of its cgroup and of those above it, under cgroup
/// v1 or v2. Tests give another `root` for /proc and /sys.
std::optional<long> cpuQuota(const std::filesystem::path &root = "/");

} // namespace brook::rt
