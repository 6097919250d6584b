// Devices, threads, and memory that is shared with native code.
#include "Streams.h"

#include <brook/CPUThread.h>
#include <brook/Device.h>
#include <brook/native.h>

#include <thread>

namespace {

template <class Work> void onThreads(int count, Work work) {
  std::vector<std::jthread> threads;
  threads.reserve(count);
  for (int i = 0; i < count; ++i)
    threads.emplace_back(work, i);
}

TEST(Devices, EachThreadChoosesItsOwn) {
  unsigned count = 9, oldCount = 0;
  EXPECT_EQ(brook::getDevices("d3d", &count), nullptr);
  EXPECT_EQ(count, 0U);
  brook::Device *best = brook::getDevices("cal", &count);
  ASSERT_GE(count, 1U);
  EXPECT_STREQ(best->getType(), "cal");
  EXPECT_STRNE(best->getName(), "");
  brook::Device *cpu = brook::getDevices("cpu", &count);
  ASSERT_EQ(count, 1U);

  const Stream<int> onBest = counting(3);
  brook::Device *previous = brook::useDevices(cpu, 1, &oldCount);
  EXPECT_EQ(previous, best);
  const Stream<int> onCpu = blank(3);
  EXPECT_STREQ(onCpu.getDevices(&count)->getType(), "cpu");
  onThreads(1, [&](int) { EXPECT_EQ(blank(1).getDevices(nullptr), best); });
  brook::useDevices(previous, oldCount, nullptr);

  onCpu.assign(onBest);
  twice(onCpu, onCpu);
  onBest.assign(onCpu);
  EXPECT_THAT(contents(onBest), ElementsAre(0, 2, 4));
  addOne(onBest, onCpu);
  if (brook::nativeDevice().api == brook::NativeApi::Cpu)
    EXPECT_THAT(contents(onCpu), ElementsAre(1, 3, 5));
  else
    EXPECT_THAT(onCpu, Reports(BR_ERROR_KERNEL, "copy it across with assign()"));
}

TEST(Threads, ShareKernelsInputsAndTheRowsOfAnOutput) {
  constexpr int threads = 6, width = 20000, rounds = 20;
  // Neither has memory yet, so the threads race to be its first user.
  const Stream<int> zeros = blank(1, width), grid = blank(threads, width);
  onThreads(threads, [&](int id) {
    const Stream<int> row = grid.domain(int2(0, id), int2(width, id + 1));
    for (int round = 0; round < rounds; ++round) {
      const Stream<int> own = blank(1, width);
      number.domainSize(uint4(id + 1, 1));
      number(1, own);
      int total = 0;
      sum(own, total);
      EXPECT_EQ(total, (id + 1) * (id + 2) / 2);
      chain(zeros, zeros, own, blank(1, width));
      plus(row, own, row);
      EXPECT_EQ(zeros.error(), BR_NO_ERROR);
      addOne(blank<float>(1), own);
      EXPECT_NE(own.error(), BR_NO_ERROR);
    }
  });
  EXPECT_EQ(contents(grid), std::vector<int>(threads * width, rounds));
}

TEST(Threads, BrookPlusThreadsLockAndMeet) {
  struct Team {
    brook::ThreadLock lock;
    brook::CondVar meeting;
    int arrived = 0;
  } team;
  ASSERT_TRUE(team.meeting.init(3));
  const auto member = [](void *data) -> void * {
    Team &shared = *static_cast<Team *>(data);
    shared.lock.lock();
    EXPECT_TRUE(shared.lock.isLocked());
    ++shared.arrived;
    shared.lock.unlock();
    shared.meeting.syncThreads();
    EXPECT_EQ(shared.arrived, 3);
    return nullptr;
  };
  std::array<brook::CPUThread, 3> threads;
  for (brook::CPUThread &thread : threads)
    ASSERT_TRUE(thread.create(member, &team));
  for (brook::CPUThread &thread : threads)
    EXPECT_TRUE(thread.join());
  EXPECT_FALSE(threads[0].join());
  EXPECT_FALSE(team.lock.isLocked());
}

TEST(Native, MemoryStaysPutAndCanBeWrapped) {
  constexpr int n = 40000;
  Stream<int> owner = counting(n);
  const brook::NativeStream handed = brook::native(owner);
  EXPECT_EQ(handed.device.queue, brook::nativeDevice().queue);
  brook::abi::discard(owner);
  mirror(owner, n - 1, owner);
  EXPECT_EQ(brook::native(owner).memory, handed.memory);

  const Stream<int> wrapped = brook::wrap<int>(handed.memory, n);
  EXPECT_THAT(contents(wrapped.domain(0, 2)), ElementsAre(n - 1, n - 2));
  mirror(owner, n - 1, wrapped);
  EXPECT_EQ(contents(owner), contents(counting(n))) << "the two are seen to alias";

  const brook::NativeStream view = brook::native(counting(3, 5).domain(int2(2, 1), int2(4, 3)));
  EXPECT_EQ(view.offset, 7 * sizeof(int));
  EXPECT_EQ(view.pitch[0], 5 * sizeof(int));
  EXPECT_THAT(brook::wrap<int>(nullptr, 3), Reports(BR_ERROR_INVALID_PARAMATER, "null"));
}

TEST(Native, TheCpuWorksInTheProgramsOwnArray) {
  onThreads(1, [](int) {
    brook::useDevices(brook::getDevices("cpu", nullptr), 1, nullptr);
    alignas(16) int values[] = {1, 2, 3, 4, 5};
    {
      const Stream<int> s = brook::wrap<int>(values, 5);
      twice(s, s);
      EXPECT_EQ(brook::native(s.domain(1, 2)).data<int>(), &values[1]);
    }
    EXPECT_THAT(values, ElementsAre(2, 4, 6, 8, 10));
    EXPECT_THAT(brook::wrap<int4>(&values[1], 1), Reports(BR_ERROR_INVALID_PARAMATER, "aligned"));
  });
}

} // namespace
