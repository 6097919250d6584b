#include "support/ThreadPool.h"

#include <atomic>
#include <cstdlib>
#include <gmock/gmock.h>
#include <latch>
#include <sched.h>
#include <thread>

namespace brook::rt {
namespace {

class ThreadPoolTest : public testing::Test {
protected:
  static void SetUpTestSuite() { setenv("BRT_THREADS", "4", 1); }
};

void expectEachIndexOnce(std::size_t count) {
  std::vector<int> visits(count);
  parallelFor(count, [&](std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i)
      ++visits[i];
  });
  EXPECT_TRUE(visits == std::vector(count, 1)) << count;
}

TEST_F(ThreadPoolTest, CoversEachIndexOnceForSeveralCallers) {
  std::vector<std::jthread> callers(3);
  for (std::jthread &caller : callers)
    caller = std::jthread([] {
      for (std::size_t count = 0; count < 300; ++count)
        expectEachIndexOnce(count);
      expectEachIndexOnce(100003);
    });
}

TEST_F(ThreadPoolTest, SleepingWorkersAllWake) {
  for (int round = 0; round < 3; ++round) {
    std::latch everyone(threadCount());
    std::atomic<unsigned> arrived = 0;
    parallelFor(threadCount(), [&](std::size_t, std::size_t) {
      everyone.arrive_and_wait();
      ++arrived;
    });
    EXPECT_EQ(arrived, threadCount());
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
  }
}

[[noreturn]] void exitWithThreadCountOnOneProcessor() {
  unsetenv("BRT_THREADS");
  cpu_set_t one{};
  CPU_SET(sched_getcpu(), &one);
  sched_setaffinity(0, sizeof one, &one);
  std::exit(static_cast<int>(threadCount()));
}

TEST(ThreadCountDeathTest, FollowsTheAffinityMask) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  EXPECT_EXIT(exitWithThreadCountOnOneProcessor(), testing::ExitedWithCode(1), "^$");
}

} // namespace
} // namespace brook::rt
