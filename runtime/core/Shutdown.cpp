#include "core/Shutdown.h"

#include <cstdio>
#include <cstdlib>
#include <future>
#include <mutex>
#include <pthread.h>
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

template <typename Action> void forEachDriverInUse(Action action) {
  for (const OpenDevice *open = newest; open; open = open->earlier)
    if (open->device.info().api != Api::Cpu && open->device.backend().gate.isOpen())
      action(open->device);
}

/// Waits on a new thread, because the exiting one may have lost the driver's thread-local
/// variables already: Oclgrind then corrupts the heap.
void finish(Device &device) {
  try {
    std::async(std::launch::async, [&] { device.backend().finish(); }).get();
  } catch (const std::exception &failure) {
    std::fprintf(stderr, "brook: error: at exit: %s\n", failure.what());
  }
}

/// Registered once for each device.
void shutDownNewest() {
  OpenDevice *open = newest;
  while (std::exchange(open->isShutDown, true))
    open = open->earlier;
  Device &device = open->device;
  if (!device.backend().gate.isOpen())
    return;
  device.runExitActions();
  if (device.info().api != Api::Cpu) {
    finish(device);
    device.backend().gate.closeForExit();
  }
}

/// A driver may register more exit handlers than it had when the device was opened, and those run
/// before ours: PoCL's destroy the compiler that its threads are using on queued launches. Only the
/// destructors of the exiting thread's own variables come earlier still.
struct FinishBeforeExitHandlers {
  ~FinishBeforeExitHandlers() { forEachDriverInUse(finish); }
};

[[gnu::constructor]] void watchLoadingThread() {
  static thread_local const FinishBeforeExitHandlers watcher;
}

} // namespace

void shutDownWithProcess(Device &device) {
  static std::once_flag once;
  std::call_once(once, pthread_atfork, nullptr, nullptr, [] {
    forEachDriverInUse([](Device &inherited) { inherited.backend().gate.closeForFork(); });
  });
  newest = new OpenDevice{device, newest};
  std::atexit(shutDownNewest);
}

} // namespace brook::rt
