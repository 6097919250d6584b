#include "OnDevice.h"

#include <cfenv>
#include <cmath>
#include <gmock/gmock.h>
#include <random>
#include <thread>

namespace brook::rt::test {
namespace {

using testing::Each;
using testing::ElementsAre;

TEST(Launch, RunsEveryGroupOnceAndInOrder) {
  const auto adder = buildAdder();
  const Buffer values = toDevice(std::vector<int>(1001, 5));
  for (int amount = 1; amount <= 2100; ++amount)
    add(*adder, values, 1001, amount);
  EXPECT_THAT(toHost<int>(values, 1001), Each(5 + 2100 * 2101 / 2));
}

TEST(Launch, TakesNullBuffersAndNoArguments) {
  const auto program =
      buildKernel("KERNEL run(GLOBAL int *absent, GLOBAL int *to) { *to = absent ? 1 : 2; }",
                  [](const void *, void *const *buffers, std::size_t) {
                    *static_cast<int *>(buffers[1]) = buffers[0] ? 1 : 2;
                  });
  const Buffer result = defaultDevice().allocate(sizeof(int), Use::Result);
  launch(*program, 1, {nullptr, result.memory()});
  EXPECT_THAT(toHost<int>(result, 1), ElementsAre(2));
}

TEST(Launch, IsSafeFromSeveralThreads) {
  const auto adder = buildAdder();
  std::vector<std::jthread> threads;
  for (int amount = 1; amount <= 4; ++amount)
    threads.emplace_back([&, amount] {
      for (int round = 0; round < 20; ++round) {
        const Buffer values = toDevice(std::vector<int>(300, round));
        add(*adder, values, 300, amount);
        EXPECT_THAT(toHost<int>(values, 300), Each(round + amount));
      }
    });
}

TEST(Launch, EventsFollowTheQueue) {
  const auto adder = buildAdder();
  const Buffer values = toDevice(std::vector<int>(64, 1));
  add(*adder, values, 64, 2);
  std::vector<int> seen(64);
  defaultDevice().download(seen.data(), {values.memory()}, boxOf(seen), false);
  const auto event = defaultDevice().backend().mark(Timing::Untimed);
  add(*adder, values, 64, 4);
  while (!event->isDone())
    std::this_thread::yield();
  EXPECT_THAT(seen, Each(3));
  EXPECT_THAT(toHost<int>(values, 64), Each(7));
}

struct Arithmetic {
  float a, b, quotient, root, productPlusB, productMinusB, tiny, unused;
  bool operator==(const Arithmetic &) const = default;

  void compute() {
    const volatile float product = a * a;
    quotient = a / b;
    root = std::sqrt(a);
    productPlusB = product + b;
    productMinusB = b - product;
    tiny = a * 1e-39F;
  }
};

TEST(Launch, ArithmeticIsIeeeAndUncontractedWhateverTheCallersMode) {
  std::mt19937 random(1);
  std::uniform_real_distribution<float> operand(0.5F, 4);
  std::vector<Arithmetic> expected(4096);
  for (Arithmetic &row : expected)
    row = {operand(random), operand(random)};
  const Buffer rows = toDevice(expected);
  for (Arithmetic &row : expected)
    row.compute();

  std::fesetround(FE_TOWARDZERO);
  const auto program = buildKernel(R"(
    KERNEL run(GLOBAL float *rows) {
      GLOBAL float *row = rows + 8 * GROUP;
      const float a = row[0], b = row[1];
      row[2] = a / b;
      row[3] = sqrt(a);
      row[4] = a * a + b;
      row[5] = b - a * a;
      row[6] = a * 1e-39f;
    })",
                                   [](const void *, void *const *buffers, std::size_t i) {
                                     static_cast<Arithmetic *>(buffers[0])[i].compute();
                                   });
  launch(*program, expected.size(), {rows.memory()});
  EXPECT_EQ(std::fegetround(), FE_TOWARDZERO);
  std::fesetround(FE_TONEAREST);
  EXPECT_TRUE(toHost<Arithmetic>(rows, expected.size()) == expected);
}

TEST(Launch, CompilerWarningsStayOffTheProgramsStreams) {
  defaultDevice();
  testing::internal::CaptureStdout();
  testing::internal::CaptureStderr();
  // A source that no cache has seen.
  const std::string name = "unused" + std::to_string(std::random_device()());
  buildKernel("KERNEL run(GLOBAL int *to) { int " + name + "; *to == 1; *to = 1 << 40; }", nullptr);
  EXPECT_EQ(testing::internal::GetCapturedStderr(), "");
  EXPECT_EQ(testing::internal::GetCapturedStdout(), "");
}

TEST(Launch, AFailedCompilationSaysWhy) {
  const bool isCpu = defaultDevice().info().api == Api::Cpu;
  EXPECT_THAT([] { defaultDevice().backend().compile("int x = undeclaredName;"); },
              testing::ThrowsMessage<Failure>(
                  testing::HasSubstr(isCpu ? "compiled with the program" : "undeclaredName")));
}

} // namespace
} // namespace brook::rt::test
