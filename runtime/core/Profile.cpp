#include "core/Profile.h"

#include "core/ProfileReport.h"
#include "support/Environment.h"
#include "support/ForkSafety.h"
#include "support/Join.h"

#include <cerrno>
#include <chrono>
#include <cstdio>
#include <cstring>
#include <deque>
#include <filesystem>
#include <fstream>
#include <unistd.h>
#include <utility>

namespace brook::rt {
namespace {

using Marks = std::vector<std::unique_ptr<Event>>;

class Profiler {
public:
  Profiler(bool printsTable, const std::string &traceFile) : printsTable(printsTable) {
    // The program may change folder before it exits.
    if (std::error_code error; !traceFile.empty())
      tracePath = std::filesystem::absolute(traceFile, error);
  }

  double now() const {
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - epoch).count();
  }

  /// Ties the device's clock to the host's, the first time.
  void watch(Device &device) {
    const std::lock_guard lock(mutex);
    if (queues.contains(&device))
      return;
    std::unique_ptr<Event> origin = device.backend().mark(Timing::Timed);
    origin->wait();
    Queue &queue = queues[&device] = {data.tracks.size(), std::move(origin), now()};
    data.tracks.push_back(device.info().name);
    device.atExit([this, &queue] {
      const std::lock_guard lock(mutex);
      collect(queue, 0);
    });
  }

  void add(Device &device, const Activity &activity, const std::string &schedule, Marks marks) {
    const std::string place =
        activity.file ? std::string(activity.file) + ":" + std::to_string(activity.line) : "";
    const std::lock_guard lock(mutex);
    auto &row = *data.totals.try_emplace({activity.kind, activity.name, place}).first;
    ++row.second.calls;
    row.second.bytes += activity.bytes;
    if (!schedule.empty())
      ++row.second.schedules[schedule];
    Queue &queue = queues.at(&device);
    queue.samples.push_back({&row, activity.bytes, std::move(marks)});
    collect(queue, maxSamplesInFlight);
  }

  void addCalls(const std::vector<std::string> &kernels) {
    const std::lock_guard lock(mutex);
    if (kernels.size() > 1)
      ++data.fusedCalls[join(kernels, ", ")];
    if (!lastKernel.empty() && !boundary.empty())
      ++data.boundaries["'" + lastKernel + "' and '" + kernels.front() + "': " + boundary];
    lastKernel = kernels.back();
    boundary.clear();
  }

  void setBoundary(std::string_view reason) {
    const std::lock_guard lock(mutex);
    boundary = reason;
  }

  void addBuild(ProfileData::Build build) {
    const std::lock_guard lock(mutex);
    data.builds.push_back(std::move(build));
  }

  void addAllocation() {
    const std::lock_guard lock(mutex);
    ++data.allocations;
  }

  void addStreamMemory(std::ptrdiff_t change) {
    const std::lock_guard lock(mutex);
    streamMemory += change;
    data.peakStreamMemory = std::max(data.peakStreamMemory, streamMemory);
    if (!tracePath.empty())
      data.memoryLevels.push_back({now(), streamMemory});
  }

  void report() {
    if (getpid() != process)
      return;
    const std::lock_guard lock(mutex);
    for (auto &[device, queue] : queues)
      collect(queue, 0); // The CPU goes on working after its exit actions.
    if (!tracePath.empty() && !(std::ofstream(tracePath) << formatTrace(data) << std::flush))
      std::fprintf(stderr, "brook: error: cannot write BRT_TRACE file %s: %s\n", tracePath.c_str(),
                   std::strerror(errno));
    if (printsTable) {
      std::fflush(stdout);
      std::fputs(formatProfileTable(data).c_str(), stderr);
    }
  }

private:
  static constexpr std::size_t maxSamplesInFlight = 1024;

  struct Sample {
    decltype(ProfileData::totals)::value_type *row;
    std::size_t bytes;
    Marks marks;
  };

  struct Queue {
    std::size_t track = 0;
    /// Times are measured from the last event seen, because CUDA gives intervals as floats.
    std::unique_ptr<Event> latest;
    double latestTime = 0;
    std::deque<Sample> samples;
  };

  /// Waits for all samples but the newest `leave`, and adds their times up.
  void collect(Queue &queue, std::size_t leave) {
    for (; queue.samples.size() > leave; queue.samples.pop_front()) {
      try {
        measure(queue, queue.samples.front());
      } catch (const Failure &) {
        continue; // The work failed, which whoever waits for it reports. It is charged no time.
      }
    }
  }

  void measure(Queue &queue, Sample &sample) {
    const auto advanceTo = [&](std::unique_ptr<Event> &event) {
      event->wait();
      queue.latestTime += event->secondsSince(*queue.latest);
      queue.latest = std::move(event);
      return queue.latestTime;
    };
    auto &[site, total] = *sample.row;
    for (std::size_t i = 0; i + 1 < sample.marks.size(); i += 2) {
      const double start = advanceTo(sample.marks[i]);
      const double seconds = std::max(advanceTo(sample.marks[i + 1]) - start, 0.0);
      total.seconds += seconds;
      const bool isLast = i + 2 == sample.marks.size();
      if (!tracePath.empty())
        data.spans.push_back({&site, queue.track, start, seconds, isLast ? sample.bytes : 0});
    }
  }

  const bool printsTable;
  std::filesystem::path tracePath;
  const pid_t process = getpid();
  const std::chrono::steady_clock::time_point epoch = std::chrono::steady_clock::now();

  ForkSafeMutex mutex;
  ProfileData data;
  std::map<Device *, Queue> queues;
  std::size_t streamMemory = 0;
  std::string lastKernel, boundary;
};

/// Null unless asked for.
Profiler *profiler() {
  return madeOnce([]() -> Profiler * {
    const std::string table = environmentText("BRT_PROFILE");
    const std::string trace = environmentText("BRT_TRACE");
    const bool printsTable = !table.empty() && table != "0";
    return printsTable || !trace.empty() ? new Profiler(printsTable, trace) : nullptr;
  });
}

/// Runs after every exit handler and destructor of the program.
[[gnu::destructor]] void reportAtExit() {
  if (profiler())
    profiler()->report();
}

thread_local ProfileScope *innermostScope = nullptr;

} // namespace

bool isProfiling() { return profiler() != nullptr; }

void ProfileScope::begin() {
  profiler()->watch(device);
  exceptions = std::uncaught_exceptions();
  outer = std::exchange(innermostScope, this);
  isActive = true;
  mark();
}

void ProfileScope::end() noexcept {
  innermostScope = outer;
  if (std::uncaught_exceptions() > exceptions)
    return;
  mark();
  profiler()->add(device, activity, schedule, std::move(marks));
}

void ProfileScope::mark() noexcept {
  try {
    marks.push_back(device.backend().mark(Timing::Timed));
  } catch (const Failure &) {
    marks.clear(); // The device has failed, and the work itself will say so.
  }
}

void profileSchedule(std::string_view schedule, std::string_view obstacle) {
  if (!innermostScope || !innermostScope->schedule.empty())
    return;
  innermostScope->schedule = schedule;
  if (!obstacle.empty())
    innermostScope->schedule.append("; no more because it ").append(obstacle);
}

void profileCalls(const std::vector<std::string> &kernels) {
  if (profiler())
    profiler()->addCalls(kernels);
}

void profileBoundary(std::string_view reason) {
  if (profiler())
    profiler()->setBoundary(reason);
}

ProfilePause::ProfilePause() {
  if (innermostScope && innermostScope->pauses++ == 0)
    innermostScope->mark();
}

ProfilePause::~ProfilePause() {
  if (innermostScope && --innermostScope->pauses == 0)
    innermostScope->mark();
}

BuildScope::BuildScope(const char *kernel) : kernel(kernel) {
  if (profiler())
    start = profiler()->now();
}

BuildScope::~BuildScope() {
  if (profiler())
    profiler()->addBuild({kernel, isCompiled, start, profiler()->now() - start});
}

void profileStreamMemory(std::ptrdiff_t change) {
  if (profiler())
    profiler()->addStreamMemory(change);
}

void profileAllocation() {
  if (profiler())
    profiler()->addAllocation();
}

} // namespace brook::rt
