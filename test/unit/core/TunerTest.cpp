#include "launch/Tuner.h"
#include "FakeGpu.h"

#include <cstdlib>
#include <filesystem>
#include <gmock/gmock.h>
#include <unistd.h>

namespace brook::rt::test {
namespace {

using namespace testing;

class TunerTest : public Test {
protected:
  TunerTest() {
    setenv("BRT_CACHE_DIR", folder.c_str(), 1);
    auto made = std::make_unique<FakeGpu>();
    gpu = made.get();
    device = std::make_unique<Device>(std::move(made));
  }
  ~TunerTest() override { std::filesystem::remove_all(folder); }

  Tuner tuner(const char *key = "kernel and size") const {
    return {*device, key, {{.groupX = 32}, {.groupX = 64}, {}}};
  }

  /// The layouts that run `count` calls, if each takes so many seconds.
  std::vector<std::size_t> call(Tuner &tuner, unsigned count, std::array<double, 3> seconds) const {
    std::vector<std::size_t> launched;
    for (unsigned i = 0; i < count; ++i) {
      const Tuner::Advice advice = tuner.advise(work, seconds.back());
      const std::size_t layout = advice.trials.empty() ? advice.leader : advice.trials.front();
      const auto launch = [&] {
        gpu->clock += seconds.at(layout);
        launched.push_back(layout);
        return true;
      };
      EXPECT_TRUE(advice.trials.empty() ? launch() : tuner.time(layout, work, launch));
    }
    return launched;
  }

  static constexpr double work = 1e-3;
  const std::string folder = TempDir() + "brook-tuner-test-" + std::to_string(getpid());
  FakeGpu *gpu;
  std::unique_ptr<Device> device;
};

TEST_F(TunerTest, TheQuickestWinsAndEachCallIsLaunchedOnce) {
  Tuner first = tuner();
  const std::vector<std::size_t> launched = call(first, 20, {0.02, 0.01, 0.09});
  EXPECT_THAT(launched, SizeIs(20));
  EXPECT_THAT(std::vector(launched.begin(), launched.begin() + 6), ElementsAre(0, 0, 1, 1, 2, 2));
  EXPECT_THAT(launched, Contains(2U).Times(2));
  EXPECT_THAT(call(first, 5, {0.02, 0.01, 0.09}), Each(1U));
}

TEST_F(TunerTest, TheWinnerRunsFromTheStartNextTimeButOnlyAtItsSize) {
  Tuner first = tuner();
  call(first, 20, {0.02, 0.01, 0.09});
  Tuner again = tuner(), other = tuner("kernel and another size");
  EXPECT_THAT(call(again, 20, {0.02, 0.01, 0.09}), Each(1U));
  EXPECT_THAT(call(other, 1, {0.02, 0.01, 0.09}), ElementsAre(0U));
}

TEST_F(TunerTest, ShortWorkDoesNotEarnRivals) {
  Tuner brief = tuner();
  EXPECT_THAT(call(brief, 200, {1e-4, 1e-5, 1e-4}), Each(0U));
  EXPECT_EQ(call(brief, 200, {1e-4, 1e-5, 1e-4}).back(), 1U);
}

TEST_F(TunerTest, ShortLaunchesOutlastAFewSlowTrials) {
  Tuner noisy = tuner();
  while (call(noisy, 1, {50e-6, 90e-6, 90e-6}).back() == 0) {
  }
  EXPECT_THAT(call(noisy, 7, {50e-6, 90e-6, 90e-6}), Not(Contains(0U)));
  call(noisy, 100, {50e-6, 40e-6, 90e-6});
  EXPECT_THAT(call(noisy, 5, {50e-6, 40e-6, 90e-6}), Each(1U));
}

TEST_F(TunerTest, ADisqualifiedLeaderGivesWay) {
  Tuner first = tuner();
  call(first, 20, {0.02, 0.01, 0.09});
  first.disqualify(1);
  EXPECT_THAT(call(first, 5, {0.02, 0.01, 0.09}), Each(0U));
}

} // namespace
} // namespace brook::rt::test
