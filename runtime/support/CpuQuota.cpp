// The formats are those of cgroups(7) and proc_pid_mountinfo(5).
#include "support/CpuQuota.h"

#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <iterator>
#include <sstream>
#include <vector>

namespace fs = std::filesystem;

namespace brook::rt {
namespace {

bool listsCpu(const std::string &controllers) {
  return ("," + controllers + ",").find(",cpu,") != std::string::npos;
}

/// The process's cgroup in the v2 hierarchy, or in the v1 hierarchy that has the CPU controller.
std::optional<fs::path> ownGroup(const fs::path &root, bool isV2) {
  std::ifstream file(root / "proc/self/cgroup");
  std::string number, controllers, path;
  while (getline(file, number, ':') && getline(file, controllers, ':') && getline(file, path))
    if (isV2 ? controllers.empty() : listsCpu(controllers))
      return path;
  return std::nullopt;
}

/// A space, a tab, a newline or a backslash is written as a backslash and three octal digits.
fs::path unescaped(std::string field) {
  for (std::size_t at = field.find('\\'); at != std::string::npos; at = field.find('\\', at + 1))
    field.replace(at, 4, 1, char(std::strtol(field.substr(at + 1, 3).c_str(), nullptr, 8)));
  return field;
}

struct Mount {
  fs::path group; ///< The cgroup that it shows.
  fs::path point;
  bool isV2;
};

std::vector<Mount> cpuMounts(const fs::path &root) {
  std::vector<Mount> mounts;
  std::ifstream file(root / "proc/self/mountinfo");
  for (std::string line; getline(file, line);) {
    std::istringstream words(line);
    const std::vector<std::string> fields(std::istream_iterator<std::string>(words), {});
    if (fields.size() < 10)
      continue;
    const std::string &type = fields.end()[-3], &options = fields.back();
    if (type == "cgroup2" || (type == "cgroup" && listsCpu(options)))
      mounts.push_back(
          {unescaped(fields[3]), root / unescaped(fields[4]).relative_path(), type == "cgroup2"});
  }
  return mounts;
}

/// With no limit, the quota is "max" in v2 and -1 in v1.
std::optional<long> quotaOf(const fs::path &folder, bool isV2) {
  long quota = 0, period = 0;
  if (isV2) {
    std::ifstream(folder / "cpu.max") >> quota >> period;
  } else {
    std::ifstream(folder / "cpu.cfs_quota_us") >> quota;
    std::ifstream(folder / "cpu.cfs_period_us") >> period;
  }
  return quota > 0 && period > 0 ? std::optional((quota + period - 1) / period) : std::nullopt;
}

} // namespace

std::optional<long> cpuQuota(const fs::path &root) {
  std::optional<long> least;
  for (const Mount &mount : cpuMounts(root)) {
    const std::optional<fs::path> group = ownGroup(root, mount.isV2);
    const fs::path below = group ? group->lexically_relative(mount.group) : "..";
    if (below.empty() || *below.begin() == "..")
      continue;
    fs::path folder = mount.point;
    for (const fs::path &step : "." / below)
      if (const std::optional<long> quota = quotaOf(folder /= step, mount.isV2))
        least = std::min(least.value_or(*quota), *quota);
  }
  return least;
}

} // namespace brook::rt
