#include "core/Staging.h"
#include "FakeGpu.h"

#include <cstdlib>
#include <gmock/gmock.h>
#include <random>
#include <set>

namespace brook::rt::test {
namespace {

using Bytes = std::vector<unsigned char>;

class StagingTest : public testing::Test {
protected:
  static void SetUpTestSuite() { setenv("BRT_THREADS", "4", 1); }

  FakeGpu gpu;
  Staging staging{gpu, {.smallUpload = 64, .ring = 256, .large = 300, .chunk = 128, .lanes = 3}};
};

TEST_F(StagingTest, RandomBoxesArriveWholeByEveryRoute) {
  const Box whole{150, 6, 4, 3};
  std::mt19937 random(1);
  Bytes device(bytesIn(whole));
  Bytes expected = device;
  for (int round = 0; round < 1000; ++round) {
    Box begin, box;
    for (std::size_t axis = 0; axis < 4; ++axis) {
      box[axis] = random() % 3 == 0 ? whole[axis] : 1 + random() % whole[axis];
      begin[axis] = random() % (whole[axis] - box[axis] + 1);
    }
    const auto offsetOf = [&](std::size_t index) {
      std::size_t offset = 0;
      for (std::size_t axis = 0, step = 1; axis < 4; index /= box[axis], step *= whole[axis++])
        offset += (begin[axis] + index % box[axis]) * step;
      return offset;
    };
    Region region = packedRegion(device.data(), whole);
    region.offset = offsetOf(0);

    Bytes host(bytesIn(box));
    if (random() % 4 != 0) {
      for (std::size_t i = 0; i < host.size(); ++i)
        expected[offsetOf(i)] = host[i] = random();
      staging.upload(region, host.data(), box, true);
    } else {
      staging.download(host.data(), region, box, true);
      for (std::size_t i = 0; i < host.size(); ++i)
        ASSERT_EQ(host[i], expected[offsetOf(i)]) << "round " << round;
    }
  }
  gpu.finish();
  EXPECT_TRUE(device == expected);
}

TEST_F(StagingTest, TheRingIsNotReusedWhileTheDeviceNeedsIt) {
  std::vector<int> device(100);
  for (int i = 0; i < 100; ++i)
    staging.upload({&device[i]}, &i, {sizeof i, 1, 1, 1}, true);
  gpu.finish();
  for (int i = 0; i < 100; ++i)
    EXPECT_EQ(device[i], i);
}

TEST_F(StagingTest, AFailureInAnyThreadReachesTheCaller) {
  Bytes device(5000, 7), host(5000);
  const auto download = [&] {
    staging.download(host.data(), {device.data()}, {5000, 1, 1, 1}, true);
  };
  gpu.transfersLeft = 9;
  EXPECT_THAT(download, testing::ThrowsMessage<Failure>(testing::StrEq("the bus broke")));
  gpu.transfersLeft = 1000;
  download();
  EXPECT_TRUE(host == device);
}

TEST_F(StagingTest, AResultIsReadInPlaceAfterTheQueueDrains) {
  Memory slot = staging.takeResultSlot(sizeof(int));
  int value = 42, read = 0;
  gpu.copy({slot}, {&value}, {sizeof value, 1, 1, 1});
  gpu.transfersLeft = 0;
  staging.download(&read, {slot}, {sizeof read, 1, 1, 1}, true);
  EXPECT_EQ(read, 42);

  EXPECT_EQ(staging.takeResultSlot(1000), nullptr);
  std::set<Memory> taken{slot};
  while (Memory another = staging.takeResultSlot(1))
    ASSERT_TRUE(taken.insert(another).second);
  staging.returnResultSlot(slot);
  EXPECT_EQ(staging.takeResultSlot(1), slot);
}

TEST(BoxCopy, SlabsSuitWhatADriverTakes) {
  const auto slabsOf = [](std::array<std::size_t, 3> pitch, std::size_t maxPitch) {
    const Box box{4, 5, 3, 2};
    std::vector<Box> slabs;
    BoxCopy{{nullptr, 0, pitch}, packedRegion(nullptr, box), box}.forEachSlab(
        maxPitch, [&](const BoxCopy &slab) { slabs.push_back(slab.box); });
    return slabs;
  };
  EXPECT_EQ(slabsOf({4, 20, 60}, 1), std::vector(1, Box{120, 1, 1, 1}));
  EXPECT_EQ(slabsOf({8, 40, 120}, 100), std::vector(1, Box{4, 30, 1, 1}));
  EXPECT_EQ(slabsOf({8, 48, 192}, 100), std::vector(2, Box{4, 5, 3, 1}));
  EXPECT_EQ(slabsOf({8, 50, 200}, 100), std::vector(6, Box{4, 5, 1, 1}));
  EXPECT_EQ(slabsOf({8, 48, 192}, 7), std::vector(30, Box{4, 1, 1, 1}));
}

} // namespace
} // namespace brook::rt::test
