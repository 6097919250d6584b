// The untyped API, iterators, vout and the stream operators.
#include "Streams.h"

#include <cmath>
#include <span>

namespace {

using brook::stream;

std::string printed(const stream &values) {
  testing::internal::CaptureStdout();
  streamPrint(values);
  return testing::internal::GetCapturedStdout();
}

TEST(Untyped, DescribesItselfSlowestFirst) {
  const stream grid(brook::getStreamType(static_cast<int *>(nullptr)), 2, 3, -1);
  number(0, grid);
  const stream view = grid.domain(int2(1, 0), int2(3, 1));
  EXPECT_THAT(std::span(view->getExtents(), view->getDimension()), ElementsAre(2, 3));
  EXPECT_THAT(std::span(view->getDomainMin(), 2), ElementsAre(0, 1));
  EXPECT_EQ(view->getTotalSize(), 6U);
  const float4 size = streamSize(grid);
  EXPECT_THAT((std::array{size.x, size.y, size.z, size.w}), ElementsAre(3, 2, 0, 0));

  static_cast<int *>(grid->getData(brook::StreamInterface::READWRITE))[4] = -5;
  grid->releaseData(brook::StreamInterface::READWRITE);
  int item = 0;
  brook::readItem(grid, &item, 1, 1);
  EXPECT_EQ(item, -5);
  EXPECT_THAT(contents(grid), ElementsAre(0, 1, 2, 100, -5, 102));
}

TEST(Untyped, AListOfFieldsMakesTheSameType) {
  const stream bodies = stream::create<Body>(2);
  const Stream<float> r = blank<float>(2);
  for (const unsigned fieldCount : {1, 2}) { // Before and after a kernel has described it.
    ASSERT_EQ(bodies->getFieldCount(), fieldCount);
    std::vector<brook::StreamType> fields;
    for (unsigned i = 0; i <= fieldCount; ++i)
      fields.push_back(bodies->getIndexedFieldType(i));
    const int extents[] = {2};
    const stream rebuilt(extents, 1, fields.data());
    rebuilt.read(std::array<Body, 2>{{{2, 3}, {4, 5}}}.data());
    weigh(rebuilt, r);
    EXPECT_THAT(contents<float>(r), ElementsAre(6, 20));
    weigh(bodies, r);
  }
  const brook::StreamType malformed[] = {brook::StreamType(0), brook::__BRTNONE};
  EXPECT_THAT(stream(malformed, 1, -1), Reports(BR_ERROR_DECLARATION, "not a field type"));
}

TEST(Iterator, HasTheSameValuesComputedOrStoredAndIsReadOnly) {
  const brook::iter grid(brook::__BRTFLOAT2, 2, 3, -1, 0.0f, 10.0f, 3.0f, 0.0f);
  const Stream<float2> r = blank<float2>(2, 3);
  const std::vector<float> expected{0, 10, 1, 10, 2, 10, 0, 5, 1, 5, 2, 5};
  follow(grid, r);
  EXPECT_EQ(contents<float>(r), expected);
  copyPairs(grid, r);
  EXPECT_EQ(contents<float>(r), expected);
  copyPairs(blank<float2>(2, 3), grid);
  EXPECT_THAT(stream(grid), Reports(BR_ERROR_INVALID_PARAMATER, "read-only"));
  EXPECT_EQ(contents<float>(grid), expected);

  const brook::iter splat(brook::abi::iterate<float2>(brook::abi::shape(2), 1, 3.0));
  EXPECT_THAT(contents<float>(splat), ElementsAre(1, 1, 2, 2));
}

TEST(Vout, RebindsTheHandleAndPadsItsLastRow) {
  const Stream<float> in = blank<float>(2, 3);
  in.read(std::array{1.f, -1.f, 2.f, 3.f, 4.f, 0.f}.data());
  const Stream<float> old = streamOf<float>({9});
  stream r = old;
  positives(in, r);
  EXPECT_EQ(printed(r), "1.00 2.00 3.00 \n4.00 inf inf \n");
  const std::vector<float> padded = contents<float>(r);
  EXPECT_TRUE(finite_float(padded[3]) && isinf_float(padded[4]) && !isnan_float(padded[4]));
  positives(blank<float>(2, 3), r);
  EXPECT_THAT(std::span(r->getExtents(), 2), ElementsAre(0, 3));
  positives(r, r);
  EXPECT_EQ(r.error(), BR_NO_ERROR);

  r = old;
  positives(blank<int>(2), r);
  EXPECT_THAT(r, Reports(BR_ERROR_INVALID_PARAMATER, "element type"));
  EXPECT_THAT(contents<float>(old), ElementsAre(9));
}

TEST(Operators, RunSeriallyAndRefuseABadIndex) {
  const Stream<float> to = blank<float>(3), from = streamOf<float>({10, 11});
  const Stream<float> index = streamOf<float>({0, 0.4f, 0.6f});
  streamGatherOp(to, index, from, sumFloats);
  EXPECT_THAT(contents<float>(to), ElementsAre(10, 20, 11));
  EXPECT_THAT(contents<float>(from), ElementsAre(40, 22));
  streamScatterOp(to, index, from, sumFloats);
  EXPECT_THAT(contents<float>(to), ElementsAre(50, 60, 33));

  streamGatherOp(to, streamOf<float>({0, 2, 1}), from, sumFloats);
  EXPECT_THAT(to, Reports(BR_ERROR_INVALID_PARAMATER, "index 2 at element [1] is outside"));
  streamGatherOp(to, index, from, sum);
  EXPECT_THAT(to, Reports(BR_ERROR_INVALID_PARAMATER, "'sum' has element type int"));
  streamScatterOp(to, index, from, addOne);
  EXPECT_THAT(to, Reports(BR_ERROR_INVALID_PARAMATER, "'addOne' is not a reduction"));
  EXPECT_THAT(contents<float>(from), ElementsAre(40, 22));
}

TEST(Operators, PrintAsStanfordDid) {
  EXPECT_EQ(printed(streamOf<float>({-1e-7f, -INFINITY, NAN, -2.345f})), "0.00 inf NaN -2.35 \n");
  EXPECT_EQ(printed(streamOf<float2>({{1, 2}, {3, 4}})), "{1.00, 2.00}{3.00, 4.00}\n");
  EXPECT_EQ(printed(*brook::sentinelStream(2)), "inf \n");
}

TEST(Graphics, SaysThatItIsNotSupported) {
  testing::internal::CaptureStderr();
  brook::write_query::create();
  streamEnableWriteMask();
  EXPECT_EQ(blank(1)->getIndexedFieldRenderData(0), nullptr);
  EXPECT_THAT(testing::internal::GetCapturedStderr(),
              AllOf(HasSubstr("write_query::create: "), HasSubstr("streamEnableWriteMask: "),
                    HasSubstr("getIndexedFieldRenderData: "), HasSubstr("not supported")));
}

} // namespace
