// What brookc's lifetime analysis asks of the runtime: discard, release and fusion.
#include "Streams.h"

#include <thread>

namespace {

using brook::abi::discard;
using brook::abi::release;

TEST(Discard, MakesReadingAnErrorUntilAWholeOverwrite) {
  Stream<int> s = counting(3);
  discard(s);
  s.domain(0, 1).assign(streamOf({5}));
  EXPECT_THAT(contents(s), Each(untouched));
  EXPECT_THAT(s, Reports(BR_ERROR_INVALID_PARAMATER, "-fno-early-release"));
  number(4, s);
  EXPECT_THAT(contents(s), ElementsAre(4, 5, 6));
}

TEST(Discard, DoesNothingInDoubt) {
  Stream<int> s = counting(3);
  const auto survivesWith = [&](const brook::stream &) {
    discard(s);
    return contents(s) == std::vector{0, 1, 2};
  };
  EXPECT_TRUE(survivesWith(brook::stream(s)));
  EXPECT_TRUE(survivesWith(s.domain(1, 2)));
  number.domainSize(uint4(1));
  EXPECT_TRUE(survivesWith(brook::stream()));
  number(9, s);
  EXPECT_THAT(contents(s), ElementsAre(9, 1, 2));
}

TEST(Discard, IgnoresUnrelatedEmptyStreams) {
  Stream<int> s = counting(3);
  const Stream<int> empty = blank(0);
  discard(s);
  EXPECT_THAT(contents(s), Each(untouched));
  EXPECT_THAT(s, Reports(BR_ERROR_INVALID_PARAMATER, "-fno-early-release"));
}

TEST(Release, DropsOneShareAndKeepsTheShapeAndTheErrors) {
  Stream<int> s = counting(3), other = s;
  s.write(nullptr);
  release(s);
  release(s);
  discard(s);
  EXPECT_EQ(streamSize(s).x, 3);
  EXPECT_THAT(s, Reports(BR_ERROR_INVALID_PARAMATER, "null"));
  number(0, s);
  EXPECT_THAT(s, Reports(BR_ERROR_INVALID_PARAMATER, "output 'r' was released"));
  EXPECT_THAT(contents(other), ElementsAre(0, 1, 2));

  s = other;
  release(other);
  EXPECT_THAT(contents(s), ElementsAre(0, 1, 2));
  release(s);
  EXPECT_THAT(contents(s), Each(untouched));
}

/// Every way to give `chain` four of these views must match the three calls made one by one.
TEST(Fusion, GivesTheSameResultUnderAnyAliasing) {
  const auto outcome = [](unsigned choice, auto calls) {
    const Stream<int> wide = counting(8), apart = streamOf({9, 7, 5, 3});
    const std::array<brook::stream, 4> views{wide.domain(0, 4), wide.domain(2, 6), apart,
                                             wide.domain(6, 8)};
    calls(views[choice % 4], views[choice / 4 % 4], views[choice / 16 % 4], views[choice / 64]);
    return std::pair(contents(wide), contents(apart));
  };
  const auto oneByOne = [](const auto &a, const auto &b, const auto &t, const auto &r) {
    addOne(a, t);
    twice(t, r);
    plus(r, b, r);
  };
  for (unsigned choice = 0; choice < 256; ++choice)
    ASSERT_EQ(outcome(choice, chain), outcome(choice, oneByOne)) << choice;
}

TEST(Fusion, ErrorsReachTheStreamsThatTheyWouldHave) {
  const Stream<int> t = blank(3), r = blank(3);
  chain(counting(3), blank<float>(3), t, r);
  EXPECT_THAT(contents(t), ElementsAre(1, 2, 3));
  EXPECT_THAT(r, Reports(BR_ERROR_INVALID_PARAMATER, "kernel 'plus'"));
  chain(counting(3), counting(3), t, r);
  EXPECT_THAT(contents(r), ElementsAre(2, 5, 8));

  EXPECT_EQ(sumOfSuccessors(counting(4), 4), 10);
  EXPECT_EQ(sumOfSuccessors(counting(2), 4), 6);
  EXPECT_EQ(sumOfSuccessors(counting(2, 2), 4), -1);
}

/// Leaves this thread holding back the next call of `kernel`.
template <const auto &kernel> void holdNextCall() {
  brook::abi::expectCalls({{kernel.info()->name, 0}, {"twice", 0}});
}

TEST(Fusion, AnotherThreadSeesWhatAHeldCallWrites) {
  const Stream<int> s = blank(2), copy = blank(2);
  const auto afterHolding = [&](int first, auto look) {
    holdNextCall<number>();
    number(first, s);
    std::thread(look).join();
  };
  afterHolding(1, [&] { EXPECT_THAT(contents(s), ElementsAre(1, 2)); });
  afterHolding(3, [&] { addOne(s, copy); });
  EXPECT_THAT(contents(copy), ElementsAre(4, 5));
  afterHolding(6, [&] { copy.assign(s); });
  EXPECT_THAT(contents(copy), ElementsAre(6, 7));
}

TEST(Fusion, AHeldCallReadsItsInputBeforeAnotherThreadOverwritesIt) {
  const Stream<int> s = counting(2), r = blank(2);
  holdNextCall<addOne>();
  addOne(s, r);
  std::thread([&] { number(50, s); }).join();
  EXPECT_THAT(contents(r), ElementsAre(1, 2));
}

TEST(Fusion, ThreadsMayFlushEachOtherAtAnyTime) {
  const Stream<int> shared = counting(3);
  const auto work = [&] {
    const Stream<int> t = blank(3), r = blank(3);
    for (int round = 0; round < 200; ++round) {
      chain(shared, shared, t, r);
      brook::finish();
      ASSERT_THAT(contents(r), ElementsAre(2, 5, 8));
    }
  };
  const std::jthread first(work), second(work);
}

TEST(Fusion, OneThatIsLeftUnfinishedStillRuns) {
  const Stream<int> s = blank(2);
  holdNextCall<number>();
  number(5, s);
  EXPECT_THAT(contents(s), ElementsAre(5, 6));
  holdNextCall<number>();
  number(7, s);
  addOne(s, s);
  EXPECT_THAT(contents(s), ElementsAre(8, 9));
  std::thread([&] {
    holdNextCall<number>();
    number(1, s);
  }).join();
  EXPECT_THAT(contents(s), ElementsAre(1, 2));
}

} // namespace
