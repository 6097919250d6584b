// What needs a process of its own: the environment, fork, and exit.
#include "Streams.h"

#include <cstdlib>
#include <sys/wait.h>
#include <unistd.h>

namespace {

using testing::ExitedWithCode;

class Process : public testing::Test {
protected:
  // Each EXPECT_EXIT then starts the program afresh.
  Process() { GTEST_FLAG_SET(death_test_style, "threadsafe"); }

  [[noreturn]] static void exitWithVerdict() { std::exit(HasFailure() ? 1 : 0); }
};

TEST_F(Process, ExitsWithWorkInFlightAndGlobalStreamsInUse) {
  const auto program = [] {
    // Made before the runtime starts, and so destroyed after its own exit handlers have run.
    static std::vector<int> landing(1 << 20);
    static const Stream<int> global = blank(landing.size());
    for (int i = 0; i < 50; ++i)
      addOne(global, global);
    global.write(landing.data(), "async");
    speak(streamOf({7}), blank(1));
    exitWithVerdict();
  };
  EXPECT_EXIT(program(), ExitedWithCode(0), "^$");
}

TEST_F(Process, RunningOutOfMemoryEmptiesThePoolAndSparesOtherStreams) {
  const auto program = [] {
    setenv("BRT_MEMORY_LIMIT", "10M", 1);
    constexpr int mebibyte = (1 << 20) / sizeof(int);
    const Stream<int> kept = counting(mebibyte);
    number(0, blank(4 * mebibyte)); // This leaves its memory in the pool.
    const Stream<int> fits = blank(8 * mebibyte), extra = blank(2 * mebibyte);
    number(0, fits);
    number(0, extra);
    EXPECT_EQ(fits.error(), BR_NO_ERROR);
    EXPECT_EQ(extra.error(), BR_ERROR_KERNEL);
    EXPECT_THAT(contents(kept.domain(5, 7)), ElementsAre(5, 6));
    EXPECT_THAT(contents(fits.domain(5, 7)), ElementsAre(5, 6));
    exitWithVerdict();
  };
  EXPECT_EXIT(program(), ExitedWithCode(0), "cannot allocate a stream <524288> of int");
}

TEST_F(Process, AFullPrintfBufferSaysWhatWasDropped) {
  const auto program = [] {
    // The header takes 16 bytes, and each of these records 20.
    setenv("BRT_PRINTF_SIZE", "1K", 1);
    testing::internal::CaptureStdout();
    speak(counting(200), blank(200));
    EXPECT_EQ(std::ranges::count(testing::internal::GetCapturedStdout(), ';'), 50);
    exitWithVerdict();
  };
  EXPECT_EXIT(program(), ExitedWithCode(0), "kernel 'speak'.*150 of 200 messages were dropped");
}

TEST_F(Process, VerifyingRaisesNoFalseAlarm) {
  const auto program = [] {
    setenv("BRT_VERIFY", "1", 1);
    constexpr int n = 100000;
    std::vector<float> cancelling(n);
    for (int i = 0; i < n; ++i)
      cancelling[i] = std::sin(float(i));
    const Stream<float> waves = streamOf(cancelling);
    float total = 0;
    sumFloats(waves, total);
    brook::stream crests;
    positives(waves, crests);
    const Stream<int> s = counting(4, 5), folded = blank(4);
    addOne(s.domain(int2(0, 0), int2(4, 3)), s.domain(int2(1, 1), int2(5, 4)));
    sum(s, folded);
    spread(folded, folded.execDomain(2));
    EXPECT_THAT(contents(folded), ElementsAre(10, 15, 15, 65));
    testing::internal::CaptureStdout();
    speak(folded, folded);
    EXPECT_EQ(testing::internal::GetCapturedStdout(), "10;15;15;65;");
    exitWithVerdict();
  };
  EXPECT_EXIT(program(), ExitedWithCode(0), "^$");
}

TEST_F(Process, TheCpuBackEndGoesOnAfterAFork) {
  const auto program = [] {
    setenv("BRT_RUNTIME", "cpu", 1);
    constexpr int n = 1 << 20;
    const Stream<int> s = blank(n);
    addOne(s, s);
    const pid_t child = fork();
    addOne(s, s);
    int total = 0;
    sum(s, total);
    if (child == 0)
      _exit(total == 2 * n ? 0 : 1);
    int status = -1;
    waitpid(child, &status, 0);
    EXPECT_EQ(status, 0);
    EXPECT_EQ(total, 2 * n);
    exitWithVerdict();
  };
  EXPECT_EXIT(program(), ExitedWithCode(0), "");
}

} // namespace
