#include "window/Habits.h"

#include <gtest/gtest.h>

namespace brook::rt::test {
namespace {

using namespace std::chrono_literals;

struct ManualClock {
  using time_point = std::chrono::steady_clock::time_point;
  static time_point now() { return time; }
  static inline time_point time{1s};
};

class PaceTest : public testing::Test {
protected:
  /// Makes so many calls of one kernel in a row, and gives a `w` for each that would wait and an
  /// `r` for each that would run. Each is over so many fewer elements than the one before.
  std::string burst(int calls, int shrinkage = 0) {
    std::string fates;
    for (int call = 0; call < calls; ++call) {
      pace.arrive(this, 1023 - call * shrinkage);
      fates += pace.willBeBack() ? 'w' : 'r';
      pace.leave(/*mayDelay=*/false);
      ManualClock::time += 1us;
    }
    return fates;
  }

  std::string burstThenHostWork(int calls) {
    const std::string fates = burst(calls);
    ManualClock::time += 500us;
    return fates;
  }

  Pace<ManualClock> pace;
};

TEST_F(PaceTest, ACallWaitsOnceItHasBeenFollowedClosely) { EXPECT_EQ(burst(5), "rrwww"); }

TEST_F(PaceTest, ALoopOverAShrinkingDomainIsLearntForEachPowerOfTwo) {
  EXPECT_EQ(burst(11, 70), "rrwwwwwwrrw");
}

TEST_F(PaceTest, ACallThatHostWorkFollowsNeverWaits) {
  for (int round = 0; round < 5; ++round)
    EXPECT_EQ(burstThenHostWork(1), "r");
}

TEST_F(PaceTest, TheLastCallBeforeHostWorkRunsAtOnce) {
  burstThenHostWork(5);
  for (int round = 0; round < 5; ++round)
    EXPECT_EQ(burstThenHostWork(5), "wwwwr");
}

TEST_F(PaceTest, TheCountStartsAgainWhenTheHostUsesAStream) {
  burstThenHostWork(5);
  for (const int calls : {4, 2, 3}) {
    burst(calls);
    pace.endBurst();
    EXPECT_EQ(burstThenHostWork(5), "wwwwr");
  }
}

TEST_F(PaceTest, TheEndOfALoopIsForgottenOnceItHasMoved) {
  burstThenHostWork(4);
  EXPECT_EQ(burstThenHostWork(6), "wwwrww");
  EXPECT_EQ(burstThenHostWork(6), "wwwwwr");
}

} // namespace
} // namespace brook::rt::test
