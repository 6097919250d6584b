#include "core/MemoryPool.h"
#include "FakeGpu.h"

#include <gmock/gmock.h>

namespace brook::rt::test {
namespace {

using namespace testing;

constexpr std::size_t mebibyte = 1 << 20;

TEST(MemoryPool, ALoopAllocatesOnlyInItsFirstRound) {
  FakeGpu gpu;
  MemoryPool pool(gpu, std::nullopt);
  for (int round = 0; round < 5; ++round) {
    for (const std::size_t size : {1000 * mebibyte, 700 * mebibyte, 3 * mebibyte, std::size_t{4}}) {
      const MemoryPool::Block first = pool.take(size);
      const MemoryPool::Block second = pool.take(size);
      EXPECT_NE(first.memory, second.memory);
      pool.give(first);
      pool.give(second);
    }
  }
  EXPECT_EQ(gpu.allocations, 8U);
}

TEST(MemoryPool, WastesAtMostAQuarterOfABlock) {
  FakeGpu gpu;
  MemoryPool pool(gpu, std::nullopt);
  pool.give(pool.take(100 * mebibyte));
  EXPECT_EQ(pool.take(79 * mebibyte).capacity, 79 * mebibyte);
  EXPECT_EQ(pool.take(80 * mebibyte).capacity, 100 * mebibyte);
}

TEST(MemoryPool, OutgrownBlocksDoNotPileUp) {
  FakeGpu gpu;
  MemoryPool pool(gpu, std::nullopt);
  for (std::size_t size = 1; size <= 1000; ++size)
    pool.give(pool.take(size * mebibyte));
  EXPECT_LE(SIZE_MAX - gpu.freeBytes, 4000 * mebibyte);
}

TEST(MemoryPool, IsEmptiedBeforeTheDeviceRunsOut) {
  FakeGpu gpu;
  gpu.freeBytes = 10 * mebibyte;
  MemoryPool pool(gpu, std::nullopt);
  const MemoryPool::Block kept = pool.take(mebibyte);
  pool.give(pool.take(3 * mebibyte));
  pool.give(pool.take(5 * mebibyte));
  const MemoryPool::Block large = pool.take(9 * mebibyte);
  EXPECT_THAT(gpu.blocks, UnorderedElementsAre(Key(kept.memory), Key(large.memory)));
  EXPECT_THAT(
      [&] { pool.take(100); },
      ThrowsMessage<OutOfMemory>(StrEq(
          "out of memory on Fake GPU: cannot allocate 100 bytes with 10485760 in use (full)")));
}

TEST(MemoryPool, NeverHoldsMoreThanItsLimit) {
  FakeGpu gpu;
  MemoryPool pool(gpu, 4096);
  pool.give(pool.take(2048));
  const MemoryPool::Block block = pool.take(3072);
  EXPECT_THAT(gpu.blocks, ElementsAre(Key(block.memory)));
  for (const std::size_t tooMuch : {std::size_t{1025}, SIZE_MAX})
    EXPECT_THAT([&] { pool.take(tooMuch); },
                ThrowsMessage<OutOfMemory>(HasSubstr("BRT_MEMORY_LIMIT is 4096")));
  EXPECT_EQ(pool.take(1024).capacity, 1024U);
}

} // namespace
} // namespace brook::rt::test
