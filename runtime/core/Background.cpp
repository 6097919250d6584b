#include "core/Background.h"

#include "core/Shutdown.h"
#include "support/ForkSafety.h"
#include "support/SignalsBlocked.h"
#include "support/ThreadPool.h"

#include <algorithm>
#include <deque>
#include <dlfcn.h>
#include <optional>
#include <pthread.h>
#include <system_error>
#include <unistd.h>

namespace brook::rt {
namespace {

/// A compiler takes a few hundred megabytes for a large kernel.
constexpr unsigned mostWorkers = 8;

/// A library's constructor runs with the loader's lock, which a compiler needs too. Were a job to
/// begin then, a call in that constructor would wait for it for ever.
void waitForLoader() {
  Dl_info ignored;
  dladdr(reinterpret_cast<void *>(&waitForLoader), &ignored);
}

class JobQueue {
public:
  void add(Device &device, Urgency urgency, std::function<void()> run) {
    const std::lock_guard lock(mutex);
    jobs.insert(urgency == Urgency::Needed ? jobs.begin() : jobs.end(), {&device, std::move(run)});
    if (workers >= std::clamp(threadCount() - 1, 1U, mostWorkers))
      return;
    try {
      const SignalsBlocked blocked;
      std::thread([this] { work(); }).detach();
      ++workers;
    } catch (const std::system_error &) {
      return; // With no thread to be had, the work is left to the call that needs it.
    }
  }

  /// Drops the jobs that have not begun, and waits for the others.
  void abandon() {
    std::unique_lock lock(mutex);
    for (jobs.clear(); running != 0 && getpid() == process; jobs.clear()) {
      lock.unlock();
      std::this_thread::sleep_for(std::chrono::milliseconds(1));
      lock.lock();
    }
  }

private:
  struct Job {
    Device *device;
    std::function<void()> run;
  };

  std::optional<Job> take() {
    waitForLoader();
    const std::lock_guard lock(mutex);
    if (jobs.empty() || hasExitBegun()) {
      --workers;
      return std::nullopt;
    }
    Job job = std::move(jobs.front());
    jobs.pop_front();
    ++running;
    return job;
  }

  void work() {
    pthread_setname_np(pthread_self(), "brook-compiler"); // bench/Bench.cpp looks for it.
    for (; const std::optional<Job> job = take(); --running) {
      const LaunchScope usingCompiler(*job->device);
      try {
        DriverGate::Pass(job->device->backend().gate).require();
        job->run();
      } catch (const std::exception &) {
        continue;
      }
    }
  }

  const pid_t process = getpid();
  ForkSafeMutex mutex;
  std::deque<Job> jobs;
  unsigned workers = 0;
  std::atomic<unsigned> running = 0;
};

JobQueue &queue() {
  return madeOnce([] { return JobQueue(); });
}

/// If this thread calls exit, only its own variables are destroyed before the driver's compiler is.
struct AbandonJobsWithThread {
  ~AbandonJobsWithThread() { queue().abandon(); }
};

} // namespace

void runInBackground(Device &device, Urgency urgency, std::function<void()> job) {
  static thread_local const AbandonJobsWithThread watcher;
  queue().add(device, urgency, std::move(job));
}

} // namespace brook::rt
