#include "support/ThreadPool.h"

#include "support/CpuQuota.h"
#include "support/Environment.h"
#include "support/Failure.h"
#include "support/ForkSafety.h"
#include "support/RaceDetector.h"
#include "support/SignalsBlocked.h"

#include <algorithm>
#include <atomic>
#include <chrono>
#include <condition_variable>
#include <csignal>
#include <memory>
#include <mutex>
#include <pthread.h>
#include <sched.h>
#include <thread>
#include <unistd.h>
#include <vector>

using namespace std::chrono_literals;

namespace brook::rt {
namespace {

constexpr std::size_t maxThreads = CPU_SETSIZE;

/// The main thread's mask: the caller may have been pinned to one processor.
std::optional<cpu_set_t> processAffinity() {
  cpu_set_t mask;
  if (sched_getaffinity(getpid(), sizeof mask, &mask) != 0)
    return std::nullopt;
  return mask;
}

unsigned usableProcessors() {
  const std::optional<cpu_set_t> mask = processAffinity();
  const long count = mask ? CPU_COUNT(&*mask) : std::thread::hardware_concurrency();
  return std::max(std::min(count, cpuQuota().value_or(count)), 1L);
}

/// Waits for `isReady` without sleeping, since waking a thread costs more than a small kernel.
/// Gives up when the wait is long enough for that not to matter.
template <typename Predicate> bool spinUntil(Predicate isReady) {
  const auto deadline = std::chrono::steady_clock::now() + 200us;
  do {
    for (int i = 0; i < 128; ++i) {
      if (isReady())
        return true;
#ifdef __x86_64__
      __builtin_ia32_pause();
#endif
    }
    std::this_thread::yield();
  } while (std::chrono::steady_clock::now() < deadline);
  return false;
}

class ThreadPool {
public:
  explicit ThreadPool(unsigned threads) : shares(threads) {}

  void run(std::size_t count, RangeFunction function, const void *context) {
    const std::lock_guard lock(turn);
    startWorkers();

    const std::size_t threads = shares.size();
    for (std::size_t i = 0; i < threads; ++i) {
      shares[i].next.store(count * i / threads, std::memory_order_relaxed);
      shares[i].end = count * (i + 1) / threads;
    }
    const Job job{function, context, std::max<std::size_t>(1, shares[0].end / 32)};
    noteHandedOver(&jobPosted);
    current = &job;
    ++generation;
    wake(jobPosted);

    work(job, 0);
    // Every range is taken. A worker that wakes late finds no job, and is not waited for.
    current = nullptr;
    waitUntil(workersLeft, [this] { return visitors == 0; });
    noteTakenOver(&workersLeft);
  }

  /// A forked child has none of the other threads, which may have been holding any of the locks.
  void forgetWorkers() {
    std::construct_at(&turn);
    std::construct_at(&jobPosted);
    std::construct_at(&workersLeft);
    started = 1;
    current = nullptr;
    visitors = 0;
  }

private:
  struct Job {
    RangeFunction function;
    const void *context;
    std::size_t step;
  };

  struct alignas(64) Share {
    std::atomic<std::size_t> next;
    std::size_t end;
  };

  struct Signal {
    std::mutex mutex;
    std::condition_variable condition;
    std::atomic<int> sleepers;
  };

  void startWorkers() {
    if (started == shares.size())
      return;
    const SignalsBlocked blocked;
    const std::optional<cpu_set_t> mask = processAffinity();
    try {
      for (; started < shares.size(); ++started) {
        std::thread worker(&ThreadPool::serve, this, started);
        pthread_setname_np(worker.native_handle(), "brook-worker");
        if (mask)
          pthread_setaffinity_np(worker.native_handle(), sizeof *mask, &*mask);
        worker.detach();
      }
    } catch (const std::system_error &error) {
      throw Failure(std::string("cannot start a worker thread (") + error.what() +
                    "); BRT_THREADS sets how many are used");
    }
  }

  [[noreturn]] void serve(std::size_t self) {
    for (;;) {
      const unsigned seen = generation;
      ++visitors;
      if (const Job *job = current) {
        noteTakenOver(&jobPosted);
        work(*job, self);
        noteHandedOver(&workersLeft);
      }
      if (--visitors == 0)
        wake(workersLeft);
      waitUntil(jobPosted, [&] { return generation != seen; });
    }
  }

  /// A thread starts with the same share in every job, whose data may still be in its cache, and
  /// then helps the others.
  void work(const Job &job, std::size_t self) {
    for (std::size_t i = 0; i < shares.size(); ++i) {
      Share &share = shares[(self + i) % shares.size()];
      while (share.next.load(std::memory_order_relaxed) < share.end) {
        const std::size_t begin = share.next.fetch_add(job.step, std::memory_order_relaxed);
        if (begin < share.end)
          job.function(job.context, begin, std::min(begin + job.step, share.end));
      }
    }
  }

  template <typename Predicate> static void waitUntil(Signal &signal, Predicate isReady) {
    if (spinUntil(isReady))
      return;
    std::unique_lock lock(signal.mutex);
    ++signal.sleepers;
    signal.condition.wait(lock, isReady);
    --signal.sleepers;
  }

  static void wake(Signal &signal) {
    if (signal.sleepers == 0)
      return;
    {
      const std::lock_guard sleeperIsWaiting(signal.mutex);
    }
    signal.condition.notify_all();
  }

  std::mutex turn;
  std::vector<Share> shares;
  std::size_t started = 1; ///< Share 0 is the caller's.
  Signal jobPosted;
  Signal workersLeft;
  std::atomic<const Job *> current;
  std::atomic<unsigned> generation;
  std::atomic<int> visitors; ///< Workers that may be looking at `current`.
};

constinit ThreadPool *startedPool = nullptr;

/// Never destroyed, because kernels may be called from destructors at exit.
ThreadPool &threadPool() {
  return *madeOnce([] { return startedPool = new ThreadPool(threadCount()); });
}

[[gnu::constructor]] void forgetWorkersAtFork() {
  pthread_atfork(nullptr, nullptr, [] {
    if (startedPool)
      startedPool->forgetWorkers();
  });
}

} // namespace

unsigned threadCount() {
  return madeOnce([] {
    const std::size_t asked = environmentCount("BRT_THREADS").value_or(usableProcessors());
    if (asked < 1 || asked > maxThreads)
      throw Failure("BRT_THREADS must be between 1 and " + std::to_string(maxThreads));
    return unsigned(asked);
  });
}

void runInParallel(std::size_t count, RangeFunction function, const void *context) {
  if (threadCount() == 1)
    function(context, 0, count);
  else
    threadPool().run(count, function, context);
}

} // namespace brook::rt
