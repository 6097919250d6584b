// Handles, views and transfers.
#include "Streams.h"

#include <brook/Formats.h>

#include <cstring>

namespace {

static_assert(sizeof(Stream<float>) == sizeof(void *));
static_assert(sizeof(float3) == 12 && alignof(float4) == 4 && sizeof(char3) == 3);
static_assert(float4(1).y == 0 && float4(1, 2.5).y == 2.5f && brook::abi::fixed(0.5f).x == 127);
static_assert(!std::is_convertible_v<Stream<int>, Stream<float>>);

TEST(Stream, StartsAsZerosEvenInRecycledMemory) {
  for (int round = 0; round < 3; ++round) {
    const Stream<int> s = blank(1000);
    s.domain(0, 1).read(&round);
    EXPECT_THAT(contents(s.domain(1, 1000)), Each(0));
    s.read(std::vector<int>(1000, 9).data());
  }
}

TEST(Stream, CopiesShareAndOnlyAssignCopies) {
  const Stream<int> original = counting(3);
  Stream<int> shared;
  EXPECT_FALSE(shared);
  shared = original;
  EXPECT_TRUE(shared == original);
  const Stream<int> copy = blank(3);
  copy.assign(original);
  shared.read(std::array{7, 8, 9}.data());
  EXPECT_THAT(contents(original), ElementsAre(7, 8, 9));
  EXPECT_THAT(contents(copy), ElementsAre(0, 1, 2));

  alignas(brook::stream) char bytes[sizeof original];
  std::memcpy(bytes, static_cast<const void *>(&original), sizeof bytes);
  EXPECT_THAT(contents(*reinterpret_cast<brook::stream *>(bytes)), ElementsAre(7, 8, 9));

  const Stream<int> row = counting(6);
  row.domain(1, 6).assign(row.domain(0, 5));
  EXPECT_THAT(contents(row), ElementsAre(0, 0, 1, 2, 3, 4));
  copy.assign(row);
  EXPECT_THAT(copy, Reports(BR_ERROR_INVALID_PARAMATER, "cannot copy <6> of int into <3> of int"));
}

TEST(Stream, ViewsAreXFirstNestAndOutliveTheirParent) {
  Stream<int> view;
  {
    const unsigned dimensions[] = {4, 3}, start[] = {1, 1}, end[] = {4, 3};
    const Stream<int> grid(2, dimensions);
    grid.assign(counting(3, 4));
    view = grid.domain(start, end);
  }
  EXPECT_THAT(contents(view), ElementsAre(5, 6, 7, 9, 10, 11));
  view.domain(int2(1, 0), int2(2, 2)).read(std::array{-1, -2}.data());
  EXPECT_THAT(contents(view), ElementsAre(5, -1, 7, 9, -2, 11));
  EXPECT_THAT(contents(counting(2, 2, 2, 3).domain(int4(1, 1, 0, 1), int4(3, 2, 2, 2))),
              ElementsAre(16, 17, 22, 23));
  EXPECT_THAT(contents(counting(5).domain(int4(1), int4(3))), ElementsAre(1, 2));
}

TEST(Stream, AsynchronousTransfersCompleteByPollingWaitingOrDestruction) {
  constexpr int count = 1 << 20;
  std::vector<int> in(count), polled(count), awaited(count), abandoned(count);
  std::iota(in.begin(), in.end(), 5);
  {
    const Stream<int> s = blank(count);
    s.read(in.data(), "async nocopy");
    s.write(polled.data(), "async");
    while (!s.isSync()) {
    }
    EXPECT_EQ(polled, in);
    s.write(awaited.data(), "async");
    s.finish();
    EXPECT_EQ(awaited, in);
    s.write(abandoned.data(), "async");
  }
  EXPECT_EQ(abandoned, in);
}

TEST(Stream, EmptyOnesDoNothingSilently) {
  const Stream<int> none = blank(0, 5), row = counting(4), out = counting(4);
  int total = untouched;
  none.read(nullptr);
  none.write(nullptr);
  addOne(none, none);
  addOne(row, out.domain(2, 2));
  mirror(row.domain(4, 4), 3, out);
  sum(none, total);
  EXPECT_EQ(total, untouched);
  EXPECT_THAT(contents(out), ElementsAre(0, 1, 2, 3));
  for (const Stream<int> &s : {none, row, out})
    EXPECT_EQ(s.error(), BR_NO_ERROR);
}

TEST(Stream, NamesItsFormat) {
  unsigned count = 0;
  EXPECT_EQ(*brook::getStreamType(static_cast<float3 *>(nullptr), count), brook::BR_FORMAT_FLOAT_3);
  EXPECT_EQ(*brook::getStreamType(static_cast<uchar *>(nullptr), count), brook::BR_FORMAT_UCHAR_1);
  EXPECT_EQ(count, 1U);
}

} // namespace
