// The calls that wait on one device, so that they can be planned together:
//
//   Thread -> Window -> Sequence -> partition -> Executor -> FusedKernel, or call/Run
//
// They are one thread's, in order. Whatever else uses the device flushes them first, so nothing can
// tell that they waited.
#pragma once

#include "Support/FusionRules.h"
#include "window/Executor.h"

#include <thread>

namespace brook::rt {

/// How a call is to join the window.
struct Admission {
  std::size_t site = 0;
  double seconds = 0;
  Hint hint = Hint::None;
  bool endsHint = false;
  std::uint64_t deadOutputs = 0; ///< As in abi::ExpectedCall.
  bool waits = false;            ///< Otherwise it runs at once, with those before it.
};

/// Any thread may call any method. A `reason` is for the profile: why the launch ends here.
class Window final : public DeferredWork {
public:
  /// They last as long as the process.
  static Window &of(Device &device);
  /// Flushes the window of the stream's device.
  static void flush(const Storage &storage, const char *reason);
  static void flushAll(const char *reason);
  /// A thread that is ending may have called exit, whose handlers destroy the drivers' compilers.
  static void flushDriversAtThreadExit();
  /// Discards the stream's contents once the held calls are done with them, if it is not shared.
  static void discard(const Handle &handle);

  /// False if the call is left to the caller. Nothing is held then.
  bool add(const Call &call, const CheckedCall &checked, const Admission &admission);
  void flush();
  unsigned size() const { return published.load(std::memory_order_acquire); }
  bool isEmpty() const { return size() == 0; }
  /// Whether threads have been taking turns at it, which leaves nothing to fuse. Asking ages that.
  bool isContended();

  void close() override;

private:
  class Lock;
  /// A launch is planned with as many calls in sight after it, which show what it need not store.
  static constexpr unsigned capacity = 2 * brookc::fusion::mostCalls;

  explicit Window(Device &device) : device(device), executor(device) {}
  template <class Action> static void forEachInUse(Action action);

  std::span<HeldCall> held() { return std::span(calls).first(count); }
  bool hasContentsFor(const Call &call);
  void markDiscarded(const Handle &handle);
  void runHeld(std::size_t first = capacity);
  void watch();
  static void abandonAfterFork();

  Device &device;
  Window *next = nullptr;
  std::atomic<unsigned> published = 0; ///< `count`, once the calls that have left have run.
  std::atomic<unsigned> contention = 0;
  std::atomic<bool> isClosed = false;
  std::atomic<bool> isLocked = false;

  /// A fork waits for the first, and a driver may fork while a launch waits for the driver. But no
  /// child can use a driver's device, so that has the second.
  ForkSafeMutex cpuMutex;
  std::mutex driverMutex;

  std::array<HeldCall, capacity> calls;
  unsigned count = 0;
  bool hasDiscards = false;
  std::thread::id owner;
  Executor executor;

  std::atomic<std::uint64_t> additions = 0; ///< Written under the lock.
  bool hasDeadline = false; ///< A call waits only because more were likely to follow.
  bool isWatched = false;
};

} // namespace brook::rt
