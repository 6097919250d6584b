// Exit and fork. Each test runs in a new process, whose output and status it checks.
#include "OnDevice.h"
#include "support/Environment.h"

#include <cstdio>
#include <cstdlib>
#include <gmock/gmock.h>
#include <random>
#include <sys/wait.h>
#include <unistd.h>

namespace brook::rt::test {
namespace {

using testing::ExitedWithCode;

class ProcessDeathTest : public testing::Test {
  void SetUp() override { GTEST_FLAG_SET(death_test_style, "threadsafe"); }
};

/// Prints the first int, or why it cannot.
void report(const Buffer &values) {
  try {
    std::fprintf(stderr, "read %d\n", toHost<int>(values, 1)[0]);
  } catch (const Failure &failure) {
    std::fprintf(stderr, "%s\n", failure.what());
  }
}

/// Does not open the device, which the tests must be first to do.
bool isOnCpu() { return environmentText("BRT_RUNTIME") == "cpu"; }

void exitWithWorkInFlight() {
  // A new source, so that a driver which compiles at the first launch is still doing so.
  static const auto program = buildKernel("KERNEL run(GLOBAL int *to) { to[GROUP] = " +
                                              std::to_string(std::random_device()() / 2) + "; }",
                                          [](const void *, void *const *, std::size_t) {});
  static const Buffer values = defaultDevice().allocate(4 << 16);
  for (int i = 0; i < 50; ++i)
    launch(*program, 1 << 16, {values.memory()});
  std::exit(7);
}

TEST_F(ProcessDeathTest, ExitWithWorkInFlightIsQuiet) {
  EXPECT_EXIT(exitWithWorkInFlight(), ExitedWithCode(7), "^$");
}

void outliveTheDriver() {
  // Made before the device, and so destroyed after it has shut down.
  static struct Survivor {
    ~Survivor() {
      event->wait();
      report(values);
    }
    Buffer values;
    std::unique_ptr<Program> adder;
    std::unique_ptr<Event> event;
  } survivor;
  survivor.values = toDevice(std::vector{40});
  survivor.adder = buildAdder();
  add(*survivor.adder, survivor.values, 1, 2);
  survivor.event = defaultDevice().backend().mark(Timing::Untimed);
  defaultDevice().atExit([] { report(survivor.values); });
  std::exit(0);
}

TEST_F(ProcessDeathTest, NothingCallsADriverThatHasShutDown) {
  EXPECT_EXIT(outliveTheDriver(), ExitedWithCode(0),
              isOnCpu() ? "^read 42\nread 42\n$"
                        : "^read 42\nthe device's driver has shut down[^\n]*\n$");
}

void forkAfterUse() {
  const Buffer values = toDevice(std::vector{40});
  const auto adder = buildAdder();
  add(*adder, values, 1, 1);
  if (fork() == 0) {
    report(values);
    _exit(0);
  }
  int status = -1;
  wait(&status);
  add(*adder, values, 1, 1);
  report(values);
  std::exit(status);
}

TEST_F(ProcessDeathTest, AForkedChildWorksOrIsToldWhyNot) {
  EXPECT_EXIT(forkAfterUse(), ExitedWithCode(0),
              isOnCpu() ? "^read 41\nread 42\n$" : "before fork[^\n]*\nread 42\n$");
}

} // namespace
} // namespace brook::rt::test
