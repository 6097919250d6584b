// A kernel's printf and assert, and the host's formatting of what they record.
#include "Streams.h"
#include "call/Format.h"

#include <bit>

namespace {

std::string formatted(const char *format, const char *kinds, std::vector<std::uint64_t> values) {
  std::string text;
  brook::rt::appendFormatted(text, format, kinds, values);
  return text;
}

TEST(Log, FormatsAsCDoes) {
  const std::uint64_t minusOne = ~0ULL, half = std::bit_cast<std::uint32_t>(0.5f);
  EXPECT_EQ(formatted("%d %u %x|%5d|%-3c|%%", "iiiii", {0xffffffff, minusOne, minusOne, 42, 'a'}),
            "-1 4294967295 ffffffff|   42|a  |%");
  EXPECT_EQ(formatted("%lld %llu %hhd %hx", "lmii", {minusOne, minusOne, 200, 0x12345}),
            "-1 18446744073709551615 -56 2345");
  EXPECT_EQ(
      formatted("%+.2f %e %g", "fdf", {half, std::bit_cast<std::uint64_t>(1e300), 0xffc00000}),
      "+0.50 1.000000e+300 nan");
  EXPECT_EQ(formatted("%*.*f|%.*f", "iifif", {6, 1, half, minusOne, half}), "   0.5|0.500000");
  EXPECT_EQ(formatted("%200d", "i", {7}), std::string(199, ' ') + "7");
  EXPECT_EQ(formatted("%s %d %n %", "i", {1}), "%s 1 %n %");
}

TEST(Log, PrintsInElementOrderAmongTheHostsOwnOutput) {
  constexpr int count = 30000;
  std::string expected = "<";
  for (int i = 0; i < count; ++i)
    expected += std::to_string(i) + ";";
  testing::internal::CaptureStdout();
  std::printf("<");
  speak(counting(count), blank(count));
  std::printf(">");
  EXPECT_EQ(testing::internal::GetCapturedStdout(), expected + ">");
}

TEST(Log, AFailedAssertionFailsTheOutputs) {
  const Stream<int> r = blank(2, 2);
  insist(counting(2, 2), r);
  EXPECT_THAT(r,
              Reports(BR_ERROR_KERNEL, "at element [1][1] of <2, 2>: assertion 'a != 3' failed"));
  EXPECT_THAT(contents(r), Each(untouched));
  insist(blank(2, 2), r);
  EXPECT_THAT(contents(r), Each(0));
}

} // namespace
