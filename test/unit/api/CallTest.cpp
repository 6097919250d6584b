// How a call's arguments are bound: shapes, aliasing, host arrays and execution domains.
#include "Streams.h"
#include "call/Check.h"

namespace {

TEST(Call, RanksMayDifferOnlyByExtentsOfOne) {
  const Stream<int> row = blank(3), column = blank(3, 1), grid = blank(2, 3);
  addOne(counting(1, 3), row);
  EXPECT_THAT(contents(row), ElementsAre(1, 2, 3));
  twice(counting(3, 2).domain(int2(1, 0), int2(2, 3)), row);
  EXPECT_THAT(contents(row), ElementsAre(2, 6, 10));
  addOne(row, column);
  EXPECT_THAT(contents(column), ElementsAre(3, 7, 11));
  addOne(streamOf({4}), grid);
  EXPECT_THAT(contents(grid), Each(5));
  addOne(counting(6), grid);
  EXPECT_THAT(grid, Reports(BR_ERROR_INVALID_PARAMATER,
                            "input 'a' is <6>, of rank 1, but the kernel runs over <2, 3>"));
}

TEST(Call, OutputsOfOtherShapesAreNeverOverrun) {
  const Stream<int> first = blank(2, 2), larger = counting(2, 3), around = counting(5);
  split(counting(2, 2), first, larger);
  EXPECT_THAT(contents(larger), ElementsAre(0, -1, 2, -2, -3, 5));
  split(streamOf({7, 8, 9, 10}), blank(4), around.domain(1, 3));
  EXPECT_THAT(contents(around), ElementsAre(0, -7, -8, 3, 4));
  EXPECT_EQ(around.error(), BR_NO_ERROR);
}

TEST(Call, ReadsSeeTheContentsFromBeforeTheCall) {
  constexpr int n = 50000;
  const Stream<int> s = counting(n);
  const Stream<int> head = s.domain(0, 2);
  mirror(s, n - 1, s);
  EXPECT_THAT(contents(head), ElementsAre(n - 1, n - 2)) << "a view follows its stream's memory";

  std::vector<int> expected = contents(s);
  std::copy_backward(expected.begin(), expected.end() - 1, expected.end());
  std::for_each(expected.begin() + 1, expected.end(), [](int &value) { ++value; });
  addOne(s.domain(0, n - 1), s.domain(1, n));
  EXPECT_EQ(contents(s), expected);

  const Stream<int> fresh = blank(3), small = counting(4);
  addOne(fresh, fresh);
  EXPECT_THAT(contents(fresh), Each(1));
  sum(small, small.domain(2, 4));
  EXPECT_THAT(contents(small), ElementsAre(0, 1, 1, 5));
  spread(small.domain(0, 2), small.execDomain(2));
  EXPECT_THAT(contents(small), ElementsAre(0, 1, 1, 5));
}

TEST(Call, TwoOutputsMayShareAStreamButNoElement) {
  const Stream<int> s = blank(4), in = streamOf({1, 2});
  split(in, s.domain(0, 2), s.domain(2, 4));
  EXPECT_THAT(contents(s), ElementsAre(1, 2, -1, -2));
  split(in, s.domain(0, 2), s.domain(1, 3));
  EXPECT_THAT(s, Reports(BR_ERROR_INVALID_PARAMATER, "output 'same' and output 'negated'"));
}

TEST(Call, ASizedGatherTakesAStreamOrACheckedHostArray) {
  const Stream<int> index = streamOf({5, 0, 3}), r = blank(3);
  int table[2][3] = {{10, 11, 12}, {13, 14, 15}};
  lookUp(table, index, r);
  table[1][2] = 0;
  EXPECT_THAT(contents(r), ElementsAre(15, 10, 13));
  lookUp(&table[0][0], index, r);
  EXPECT_THAT(contents(r), ElementsAre(0, 10, 13));
  lookUp(counting(2, 3), index, r);
  EXPECT_THAT(contents(r), ElementsAre(5, 0, 3));

  const int shortTable[1][3] = {}, wideTable[2][4] = {};
  const float floats[2][3] = {};
  lookUp(shortTable, index, r);
  EXPECT_THAT(r, Reports(BR_ERROR_INVALID_PARAMATER, "24 bytes, but was given an array of 12"));
  lookUp(wideTable, index, r);
  EXPECT_THAT(r,
              Reports(BR_ERROR_INVALID_PARAMATER, "rows of 3 elements, but was given rows of 4"));
  lookUp(floats, index, r);
  EXPECT_THAT(r, Reports(BR_ERROR_INVALID_PARAMATER, "was given an array of float"));
}

TEST(Call, AReductionFoldsColumnsIfItCanAndOtherwiseRows) {
  const Stream<int> grid = counting(2, 3), three = blank(3), two = blank(2), same = blank(2, 3);
  sum(grid, three);
  EXPECT_THAT(contents(three), ElementsAre(3, 5, 7));
  sum(grid, two);
  EXPECT_THAT(contents(two), ElementsAre(3, 12));
  sum(grid, same);
  EXPECT_EQ(contents(same), contents(grid));
  sum(counting(7), two);
  EXPECT_THAT(two, Reports(BR_ERROR_INVALID_PARAMATER, "cannot reduce <7> to target 'r' <2>"));
  sum(counting(6), same);
  EXPECT_THAT(same, Reports(BR_ERROR_INVALID_PARAMATER, "higher rank"));
}

TEST(Call, AnExecutionDomainIsForOneKernelsNextCall) {
  const Stream<int> r = blank(2, 3), other = blank(2, 3);
  number.domainOffset(uint4(1, 1));
  number.domainSize(uint4(9, 1));
  addOne(other, other);
  number(1000, r);
  EXPECT_THAT(contents(other), Each(1));
  EXPECT_THAT(contents(r), ElementsAre(0, 0, 0, 0, 1101, 1102));
  number(0, r);
  EXPECT_THAT(contents(r), ElementsAre(0, 1, 2, 100, 101, 102));

  // An input is read as it is, whether it has the instances' length or the stream's.
  for (const int length : {3, 6}) {
    const Stream<int> scattered = blank(6), mapped = blank(6);
    spread(counting(length), scattered.execDomain(3));
    EXPECT_THAT(contents(scattered), ElementsAre(0, 0, 1, 0, 2, 0));
    addOne(counting(length), mapped.execDomain(3));
    EXPECT_THAT(contents(mapped), ElementsAre(1, 2, 3, 0, 0, 0));
  }
}

TEST(Call, AMissingCapabilityIsNamedBeforeAnyBuild) {
  brook::abi::KernelInfo kernel = *addOne.info();
  kernel.opencl = kernel.cuda = "not a program";
  kernel.groupSize = 1U << 30;
  // The CPU back end has no limits to exceed.
  if (brook::rt::defaultDevice().info().api != brook::rt::Api::Cpu) {
    const Stream<int> s = blank(4);
    const decltype(addOne) oversized(&kernel);
    oversized(s, s);
    EXPECT_THAT(s, Reports(BR_ERROR_NOT_SUPPORTED, "its group size is 1073741824"));
  }

  const brook::rt::DeviceInfo old{.name = "an old card", .hasDouble = false, .sharedMemory = 16};
  const auto refuses = [&](const char *text) {
    EXPECT_THAT([&] { checkCapabilities(kernel, old); },
                testing::ThrowsMessage<brook::rt::Error>(HasSubstr(text)));
  };
  refuses("its group size is 1073741824, but an old card allows at most 1");
  kernel.groupSize = 0;
  kernel.sharedSize = 32;
  refuses("32 bytes of shared memory, but an old card has 16");
  kernel.flags |= brook::abi::UsesDouble;
  refuses("double precision, which an old card lacks");
}

} // namespace
