// The error model: what is recorded where, what it spreads to, and what clears it.
#include "Streams.h"

#include <climits>

namespace {

TEST(Error, OnlyAnUntypedStreamMayHaveAnotherWidth) {
  struct Converts {
    operator brook::stream() { return blank<int2>(4); }
  } untyped;
  const Stream<int> result = blank(4);
  addOne(blank<int2>(4), result);
  EXPECT_THAT(result, Reports(BR_ERROR_INVALID_PARAMATER, "a stream <4> of int2"));
  addOne(untyped, result);
  EXPECT_THAT(contents(result), ElementsAre(1, 1, 1, 1));
}

TEST(Error, SpreadsToWhatIsComputedAndLastsUntilAWholeOverwrite) {
  const Stream<int> good = counting(4), first = blank(4), second = blank(4);
  addOne(blank<float>(4), first);
  twice(first, second);
  EXPECT_EQ(good.error(), BR_NO_ERROR);
  EXPECT_THAT(second, Reports(BR_ERROR_INVALID_PARAMATER,
                              "kernel 'addOne': input 'a' has element type int, but was given a "
                              "stream <4> of float"));
  EXPECT_EQ(second.error(), BR_NO_ERROR);
  EXPECT_STREQ(second.errorLog(), "");

  int total = untouched;
  sum(second, total);
  EXPECT_EQ(total, untouched);
  addOne(good.domain(0, 3), second.domain(0, 3));
  EXPECT_THAT(contents(second), Each(untouched));
  EXPECT_NE(second.error(), BR_NO_ERROR);
  EXPECT_THAT(second.errorLog(), HasSubstr("streamWrite: the stream holds a failed result"));

  addOne(good, first);
  second.assign(first);
  EXPECT_THAT(contents(second), ElementsAre(1, 2, 3, 4));
  EXPECT_EQ(first.error(), BR_NO_ERROR);
}

TEST(Error, IsPrintedOnceForEachKernel) {
  testing::internal::CaptureStderr();
  for (int length = 2; length < 6; ++length)
    plus(blank(2, length), blank(4), blank(4));
  EXPECT_THAT(testing::internal::GetCapturedStderr(),
              testing::MatchesRegex("brook: [^\n]*Kernels.br:[0-9]+: error: kernel 'plus': "
                                    "input 'a' is <2, 2>[^\n]*\n"));
}

TEST(Error, ABadDeclarationGivesAnInvalidStream) {
  EXPECT_THAT(blank(INT_MAX, INT_MAX, INT_MAX), Reports(BR_ERROR_DECLARATION, "overflows"));
  EXPECT_THAT(blank(65536, 65536, 65536, 65536), Reports(BR_ERROR_DECLARATION, "overflows"));
  EXPECT_THAT(blank(3, -1), Reports(BR_ERROR_DECLARATION, "in <3, -1>, the extent -1"));
  EXPECT_THAT(blank(1LL << 32), Reports(BR_ERROR_DECLARATION, "4294967296 is not between"));
  const unsigned dimensions[] = {1, 1, 1, 1, 1};
  EXPECT_THAT(Stream<int>(5, dimensions), Reports(BR_ERROR_DECLARATION, "1 to 4 extents, not 5"));
  EXPECT_THAT(Stream<int>(2, dimensions, "d3d9"), Reports(BR_ERROR_NOT_SUPPORTED, "'d3d9'"));

  const Stream<int> invalid = blank(-1), r = blank(1);
  int value = untouched;
  invalid.read(&value);
  addOne(invalid, r);
  r.write(&value);
  EXPECT_EQ(value, untouched);
  EXPECT_THAT(r, Reports(BR_ERROR_DECLARATION, "input 'a' is invalid"));
  addOne(brook::stream(), r);
  EXPECT_THAT(r, Reports(BR_ERROR_INVALID_PARAMATER, "null handle"));
}

TEST(Error, AMistakeThatWritesNothingLeavesTheContents) {
  const Stream<int> s = counting(4);
  s.write(nullptr);
  EXPECT_THAT(s, Reports(BR_ERROR_INVALID_PARAMATER, "the host pointer is null"));
  const Stream<int> beyond = s.domain(2, 5);
  EXPECT_THAT(s, Reports(BR_ERROR_INVALID_PARAMATER, "from (2) to (5) does not lie within"));
  addOne(s, beyond);
  EXPECT_EQ(beyond.error(), BR_ERROR_INVALID_PARAMATER);
  s.execDomain(5);
  EXPECT_THAT(s, Reports(BR_ERROR_INVALID_PARAMATER, "cannot run 5 instances"));
  s.setProperty("d3dDevice", nullptr);
  EXPECT_THAT(s, Reports(BR_ERROR_NOT_SUPPORTED, "Direct3D"));
  const Stream<float> mistyped = brook::stream(s);
  EXPECT_THAT(mistyped, Reports(BR_ERROR_INVALID_PARAMATER, "int cannot serve as one of float"));
  EXPECT_THAT(contents(s), ElementsAre(0, 1, 2, 3));
}

TEST(Error, AStructStreamLearnsItsFieldsFromItsFirstKernel) {
  const Stream<Body> bodies = streamOf<Body>({{1.5f, 2}});
  const Stream<float> r = blank<float>(1);
  weigh(bodies, r);
  EXPECT_THAT(contents<float>(r), ElementsAre(3));
  weighReversed(bodies, r);
  EXPECT_THAT(r,
              Reports(BR_ERROR_INVALID_PARAMATER, "Reversed, but was given a stream <1> of Body"));
  weigh(blank<float2>(1), r);
  EXPECT_THAT(r, Reports(BR_ERROR_INVALID_PARAMATER, "of float2"));
}

TEST(Error, AStreamTooLargeForMemoryFailsAlone) {
  const Stream<int> kept = counting(3), huge = blank(1 << 20, 1 << 20, 1 << 10);
  number(0, huge);
  EXPECT_THAT(huge, Reports(BR_ERROR_KERNEL, "cannot allocate a stream <1048576, 1048576, 1024>"));
  addOne(kept, kept);
  EXPECT_THAT(contents(kept), ElementsAre(1, 2, 3));
}

} // namespace
