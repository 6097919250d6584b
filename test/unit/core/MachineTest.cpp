// What libbrook reads of the machine, from made-up trees of /proc, /sys and /dev.
#include "core/Backend.h"
#include "core/InstalledGpus.h"
#include "support/CpuQuota.h"
#include "support/Files.h"

#include <gmock/gmock.h>
#include <unistd.h>

namespace brook::rt {
namespace {

using namespace testing;

struct Machine : Test {
  ~Machine() override { std::filesystem::remove_all(root); }

  void write(const std::string &path, const std::string &text) { replaceFile(root / path, text); }

  const std::filesystem::path root = TempDir() + "brook [machine] " + std::to_string(getpid());
};

const std::string mountOfV2 = "30 25 0:26 / /sys/fs/cgroup rw shared:4 - cgroup2 cgroup2 rw\n";

TEST_F(Machine, HasNoQuotaWithoutCgroups) { EXPECT_EQ(cpuQuota(root), std::nullopt); }

TEST_F(Machine, TakesTheTightestQuotaOnTheWayToItsGroup) {
  write("proc/self/mountinfo", mountOfV2);
  write("proc/self/cgroup", "0::/user.slice/job:1/step\n");
  write("sys/fs/cgroup/user.slice/cpu.max", "800000 100000\n");
  write("sys/fs/cgroup/user.slice/job:1/cpu.max", "250000 100000\n");
  write("sys/fs/cgroup/user.slice/job:1/step/cpu.max", "max 100000\n");
  write("sys/fs/cgroup/user.slice/other/cpu.max", "100000 100000\n");
  EXPECT_EQ(cpuQuota(root), 3);
}

TEST_F(Machine, ReadsTheRootInACgroupNamespace) {
  write("proc/self/mountinfo", mountOfV2);
  write("proc/self/cgroup", "0::/\n");
  write("sys/fs/cgroup/cpu.max", "50000 100000\n");
  EXPECT_EQ(cpuQuota(root), 1);
}

TEST_F(Machine, ReadsV1WhereAContainerMountsItsOwnGroup) {
  write("proc/self/mountinfo",
        "31 25 0:27 /docker/a /sys/fs/cgroup/cpuset ro - cgroup cgroup rw,cpuset\n"
        "32 25 0:28 /docker/a /sys/fs/cgroup/cpu,cpuacct ro - cgroup cgroup rw,cpu,cpuacct\n");
  write("proc/self/cgroup", "5:cpuset:/elsewhere\n4:cpu,cpuacct:/docker/a\n");
  write("sys/fs/cgroup/cpu,cpuacct/cpu.cfs_period_us", "100000\n");
  write("sys/fs/cgroup/cpu,cpuacct/cpu.cfs_quota_us", "-1\n");
  EXPECT_EQ(cpuQuota(root), std::nullopt);
  write("sys/fs/cgroup/cpu,cpuacct/cpu.cfs_quota_us", "400000\n");
  EXPECT_EQ(cpuQuota(root), 4);
}

TEST_F(Machine, ReadsTheEscapesOfMountInfo) {
  write("proc/self/mountinfo",
        R"(30 25 0:26 /machine-a\134x2db.scope /my\040groups rw - cgroup2 cgroup2 rw)");
  write("proc/self/cgroup", R"(0::/machine-a\x2db.scope)");
  write("my groups/cpu.max", "200000 100000\n");
  EXPECT_EQ(cpuQuota(root), 2);
}

TEST_F(Machine, ListsTheGpusThatHaveANode) {
  EXPECT_THAT(installedGpus(root), IsEmpty());
  write("dev/nvidiactl", "");
  write("dev/dri/renderD128", "");
  write("sys/class/drm/renderD128/device/vendor", "0x1af4\n"); // A virtual machine's display.
  write("sys/class/drm/renderD129/device/vendor", "0x1002\n");
  EXPECT_THAT(installedGpus(root), IsEmpty());

  write("dev/dri/renderD129", "");
  write("dev/nvidia0", "");
  EXPECT_THAT(installedGpus(root),
              ElementsAre(FieldsAre(root / "dev/nvidia0", pciNvidia, StrEq("NVIDIA")),
                          FieldsAre(root / "dev/dri/renderD129", pciAmd, StrEq("AMD"))));
}

} // namespace
} // namespace brook::rt
