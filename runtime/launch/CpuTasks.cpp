#include "launch/CpuTasks.h"

#include "launch/Fibers.h"

#include <algorithm>
#include <atomic>
#include <chrono>
#include <exception>
#include <utility>

namespace brook::rt {
namespace {

/// Fewer light elements than this are done before another thread would have woken.
constexpr std::int64_t smallestTask = 1 << 15;
constexpr std::int64_t largestTask = 1 << 20;
/// The same for heavy elements, whose cost has to be measured.
constexpr std::chrono::microseconds shortestTask(100);

struct Job {
  const std::function<void(std::int64_t)> &task;
  std::atomic_flag hasFailed;
  std::exception_ptr failure;

  static void run(const void * /*arguments*/, void *const *buffers, std::size_t number) {
    Job &job = *static_cast<Job *>(buffers[0]);
    try {
      job.task(static_cast<std::int64_t>(number));
    } catch (...) {
      if (!job.hasFailed.test_and_set())
        job.failure = std::current_exception();
    }
  }
};

/// Runs ever larger ranges on this thread for as long as the rest looks short. Gives their end.
std::int64_t runWhileShort(Device &device, std::int64_t units,
                           const std::function<void(std::int64_t, std::int64_t)> &work) {
  std::int64_t done = 0;
  forEachTask(device, 1, [&](std::int64_t) {
    const auto start = std::chrono::steady_clock::now();
    do {
      const std::int64_t end = std::min(units, done == 0 ? 1 : done * 8);
      work(done, end);
      done = end;
    } while (done < units && std::chrono::steady_clock::now() - start < shortestTask / 8);
    const std::chrono::duration<double> spent = std::chrono::steady_clock::now() - start;
    if (done < units && spent * (units - done) / done < shortestTask)
      work(std::exchange(done, units), units);
  });
  return done;
}

} // namespace

void forEachTask(Device &device, std::int64_t count,
                 const std::function<void(std::int64_t)> &task) {
  Job job{task};
  const Memory buffers[] = {&job};
  CpuProgram program;
  program.entry = Job::run;
  Dispatch dispatch;
  dispatch.groups[0] = count;
  dispatch.buffers = buffers;
  device.backend().launch(program, dispatch);
  if (job.failure)
    std::rethrow_exception(job.failure);
}

std::size_t frameBytes(const Footprint &footprint) {
  return std::size_t{footprint.kernel.privateSize} + footprint.kernel.argumentSize +
         footprint.bytes + CpuLoops(footprint).frameBytes();
}

void forEachRange(const Footprint &footprint, std::int64_t units, std::int64_t unitSize,
                  const std::function<void(std::int64_t, std::int64_t)> &range) {
  // The instances of a group have stacks of their own already.
  const std::size_t stack = footprint.kernel.groupSize != 0 ? 0 : frameBytes(footprint);
  const auto work = [&](std::int64_t begin, std::int64_t end) {
    const auto call = [&] { range(begin, end); };
    callWithStack(stack, std::cref(call));
  };
  if (footprint.call.hasLaunched)
    *footprint.call.hasLaunched = true;
  Device &device = *footprint.call.device;
  const std::int64_t threads = device.info().computeUnits;
  const bool isHeavy = footprint.isHeavy() || footprint.kernel.groupSize != 0;
  if (threads == 1 || units == 1 || (!isHeavy && units * unitSize < 2 * smallestTask))
    return forEachTask(device, 1, [&](std::int64_t) { work(0, units); });

  std::int64_t done = 0;
  if (isHeavy && units * unitSize < 2 * smallestTask)
    done = runWhileShort(device, units, work);
  if (done == units)
    return;

  // Heavy elements vary in cost, so they are dealt out in smaller shares.
  const std::int64_t share = (units - done) * unitSize / (threads * (isHeavy ? 64 : 4));
  const std::int64_t length =
      ceilDiv(std::clamp(share, isHeavy ? 1 : smallestTask, largestTask), unitSize);
  forEachTask(device, ceilDiv(units - done, length), [&](std::int64_t task) {
    const std::int64_t begin = done + task * length;
    work(begin, std::min(units, begin + length));
  });
}

} // namespace brook::rt
