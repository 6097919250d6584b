#include "core/Shutdown.h"

#include <cstdio>
#include <cstdlib>
#include <future>
#include <pthread.h>
#include <unistd.h>
#include <utility>

namespace brook::rt {
namespace {

/// A stack that needs no lock to be read, as a forked child must.
struct OpenDevice {
  Device &device;
  OpenDevice *earlier;
  bool isShutDown = false;
};

std::atomic<OpenDevice *> newest;

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

constexpr auto longestLaunch = 10s, longestExit = 1s;

thread_local bool isExiting = false;
/// Until when the other threads wait. It is zero before exit.
std::atomic<Clock::time_point> heldUntil;
std::atomic<int> launchesUnderWay;

bool isHeld() {
  const Clock::time_point until = heldUntil;
  return until != Clock::time_point() && !isExiting && Clock::now() < until;
}

template <typename Action> void forEachDriverInUse(Action action) {
  for (const OpenDevice *open = newest; open; open = open->earlier)
    if (open->device.info().api != Api::Cpu && open->device.backend().gate.isDriverLoaded())
      action(open->device);
}

void finish(Device &device) {
  if (!device.backend().gate.hasFaulted())
    callAtExit(device, [&] { device.backend().finish(); });
}

void closeDeferredWork(Device &device) {
  if (DeferredWork *work = device.deferredWork)
    work->close();
}

/// Holds the other threads back, and waits until the device has nothing to do.
void drain(Device &device) {
  closeDeferredWork(device);
  isExiting = true;
  heldUntil = Clock::now() + longestLaunch;
  // The wait is bounded, because a signal handler may have called exit from within a launch.
  while (launchesUnderWay != 0 && Clock::now() < heldUntil.load())
    std::this_thread::sleep_for(1ms);
  finish(device);
  heldUntil = Clock::now() + longestExit;
}

/// Registered once for each device.
void shutDownNewest() {
  OpenDevice *open = newest;
  while (std::exchange(open->isShutDown, true))
    open = open->earlier;
  Device &device = open->device;
  if (!device.backend().gate.isDriverLoaded())
    return;
  closeDeferredWork(device);
  callAtExit(device, [&] { device.runExitActions(); });
  if (device.info().api != Api::Cpu) {
    drain(device);
    device.backend().gate.closeForExit();
  }
}

/// A driver may register more exit handlers than it had when the device was opened, and those run
/// before ours: PoCL's destroy the compiler that its threads are using on queued launches. Only the
/// destructors of the exiting thread's own variables come earlier still.
struct FinishBeforeExitHandlers {
  ~FinishBeforeExitHandlers() {
    // Any thread but the first may have loaded libbrook and then merely ended.
    forEachDriverInUse(gettid() == getpid() ? drain : finish);
  }
};

[[gnu::constructor]] void watchLoadingThread() {
  static thread_local const FinishBeforeExitHandlers watcher;
}

[[gnu::constructor]] void closeDriversAtFork() {
  pthread_atfork(nullptr, nullptr, [] {
    forEachDriverInUse([](Device &inherited) { inherited.backend().gate.closeForFork(); });
  });
}

} // namespace

void shutDownWithProcess(Device &device) {
  newest = new OpenDevice{device, newest};
  std::atexit(shutDownNewest);
}

void callAtExit(const Device &device, const std::function<void()> &action) {
  try {
    std::async(device.info().api == Api::Cpu ? std::launch::deferred : std::launch::async, action)
        .get();
  } catch (const std::exception &failure) {
    std::fprintf(stderr, "brook: error: at exit: %s\n", failure.what());
  }
}

bool hasExitBegun() { return heldUntil.load() != Clock::time_point(); }

void waitOutExit() {
  while (isHeld())
    std::this_thread::sleep_for(10ms);
}

LaunchScope::LaunchScope(const Device &device) : usesDriver(device.info().api != Api::Cpu) {
  if (!usesDriver)
    return;
  for (++launchesUnderWay; isHeld(); ++launchesUnderWay) {
    --launchesUnderWay;
    waitOutExit();
  }
}

LaunchScope::~LaunchScope() {
  if (usesDriver)
    --launchesUnderWay;
}

} // namespace brook::rt
