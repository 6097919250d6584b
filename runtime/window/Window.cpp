#include "window/Window.h"

#include "core/Profile.h"
#include "core/Shutdown.h"
#include "core/Tier.h"
#include "support/SignalsBlocked.h"

#include <algorithm>
#include <bit>
#include <pthread.h>
#include <system_error>

namespace brook::rt {
namespace {

/// Calls that wait on a guess run once a whole tick has passed without another.
constexpr std::chrono::milliseconds tick(1);
constexpr unsigned idleTicks = 100;
/// Calls that run at once after one thread has come between another's.
constexpr unsigned callsAfterContention = 64;

std::atomic<Window *> newest;
/// A signal handler may call exit from within a window.
thread_local bool isInWindow = false;

} // namespace

class Window::Lock {
public:
  explicit Lock(Window &window) : window(window), isCpu(window.device.info().api == Api::Cpu) {
    isInWindow = true;
    isCpu ? window.cpuMutex.lock() : window.driverMutex.lock();
    window.isLocked.store(true, std::memory_order_relaxed);
  }
  Lock(const Lock &) = delete;
  Lock &operator=(const Lock &) = delete;
  ~Lock() {
    window.published.store(window.count, std::memory_order_release);
    window.isLocked.store(false, std::memory_order_relaxed);
    isCpu ? window.cpuMutex.unlock() : window.driverMutex.unlock();
    isInWindow = false;
  }

private:
  Window &window;
  const bool isCpu;
};

Window &Window::of(Device &device) {
  if (DeferredWork *known = device.deferredWork.load(std::memory_order_acquire))
    return static_cast<Window &>(*known);
  static constinit ForkSafeMutex mutex;
  const std::lock_guard lock(mutex);
  if (!device.deferredWork) {
    if (!newest)
      pthread_atfork(nullptr, nullptr, abandonAfterFork);
    auto *added = new Window(device);
    added->next = newest;
    newest = added;
    device.deferredWork = added;
  }
  return of(device);
}

/// A fork gives up waiting for a very long launch. The child has lost the thread that was running
/// it, so those calls never finish, and the window stays locked.
void Window::abandonAfterFork() {
  for (Window *window = newest; window && !isInWindow; window = window->next) {
    if (!window->isLocked || window->device.info().api != Api::Cpu)
      continue;
    window->device.deferredWork = nullptr;
    window->published = 0;
    window->isLocked = false;
    for (const HeldCall &held : window->held())
      if (held.kernel)
        failOutputs(held.call(),
                    report(held.call().subject(),
                           Error(BR_ERROR_KERNEL,
                                 "another thread was running it when the process forked")));
  }
}

template <class Action> void Window::forEachInUse(Action action) {
  for (Window *window = newest.load(std::memory_order_acquire); window; window = window->next)
    if (!window->isEmpty() && !isInWindow && window->device.backend().gate.isDriverLoaded())
      action(*window);
}

void Window::flush(const Storage &storage, const char *reason) {
  forEachInUse([&](Window &window) {
    if (storage.isValid() && &storage.device() == &window.device)
      window.flush();
  });
  profileBoundary(reason);
}

void Window::flushAll(const char *reason) {
  forEachInUse([&](Window &window) { window.flush(); });
  profileBoundary(reason);
}

/// The CPU's calls stay. They would overlap nothing, and the thread has freed what runs them.
void Window::flushDriversAtThreadExit() {
  forEachInUse([](Window &window) {
    if (window.device.info().api != Api::Cpu)
      callAtExit(window.device, [&] { window.flush(); });
  });
}

void Window::close() {
  if (isClosed.exchange(true) || isInWindow)
    return;
  const bool holdsCalls = [&] {
    const Lock lock(*this);
    return count != 0;
  }();
  if (holdsCalls)
    callAtExit(device, [&] { flush(); });
}

void Window::flush() {
  if (isEmpty() || !device.backend().gate.isDriverLoaded())
    return;
  const Lock lock(*this);
  runHeld();
}

/// Runs at least the `first` calls. The rest move to the front.
void Window::runHeld(std::size_t first) {
  if (count == 0)
    return;
  executor.run(held(), first);
  unsigned kept = 0;
  for (HeldCall &call : held())
    if (call.kernel)
      std::swap(call, calls[kept++]);
  count = kept;
  hasDiscards &= count != 0;
  hasDeadline &= first < capacity && count != 0;
}

void Window::markDiscarded(const Handle &handle) {
  unsigned references = 0;
  HeldCall::Operand *last = nullptr;
  for (HeldCall &call : held()) {
    for (HeldCall::Operand &operand : call.operands) {
      if (operand.handle && &Handle::of(operand.handle) == &handle) {
        ++references;
        last = &operand;
      }
    }
  }
  if (!handle.canDiscard(references))
    return;
  if (last)
    hasDiscards = last->isDiscarded = true;
  else
    handle.storage().discard();
}

void Window::discard(const Handle &handle) {
  if (handle.canDiscard())
    return handle.storage().discard();
  forEachInUse([&](Window &window) {
    const Lock lock(window);
    window.markDiscarded(handle);
  });
}

/// Whether each stream will have contents when the call's turn comes, or is wholly overwritten.
bool Window::hasContentsFor(const Call &call) {
  const auto overwrites = [](const abi::Parameter &parameter, const Handle &handle) {
    return !isRead(parameter) && handle.isWhole();
  };
  const auto willHaveContents = [&](const Storage &storage) {
    bool hasContents = storage.contents() <= Storage::Contents::Ready;
    if (hasContents && !hasDiscards)
      return true;
    for (const HeldCall &earlier : held()) {
      bool isDiscarded = false;
      for (std::size_t i = 0; i < earlier.operands.size(); ++i) {
        const HeldCall::Operand &operand = earlier.operands[i];
        if (!operand.handle || &Handle::of(operand.handle).storage() != &storage)
          continue;
        hasContents |= overwrites(earlier.kernel->parameters[i], Handle::of(operand.handle));
        isDiscarded |= operand.isDiscarded;
      }
      hasContents &= !isDiscarded;
    }
    return hasContents;
  };
  return std::ranges::all_of(call.parameters(), [&](const abi::Parameter &parameter) {
    const Handle *handle = call.handle(parameter);
    return !handle || (handle->storage().contents() < Storage::Contents::Failed &&
                       (overwrites(parameter, *handle) || willHaveContents(handle->storage())));
  });
}

bool Window::isContended() {
  const unsigned left = contention.load(std::memory_order_relaxed);
  if (left != 0)
    contention.store(left - 1, std::memory_order_relaxed);
  return left != 0;
}

bool Window::add(const Call &call, const CheckedCall &checked, const Admission &admission) {
  if ((isEmpty() && (!admission.waits || isClosed)) || isInWindow ||
      !device.backend().gate.isDriverLoaded())
    return false;
  const Lock lock(*this);
  if (const std::thread::id self = std::this_thread::get_id();
      std::exchange(owner, self) != self && count != 0) {
    runHeld();
    profileBoundary("different threads made them");
    contention.store(callsAfterContention, std::memory_order_relaxed);
  }
  if (isClosed || !hasContentsFor(call)) {
    runHeld();
    return false;
  }

  HeldCall &added = calls[count++];
  added.take(call, checked);
  added.site = admission.site;
  added.seconds = admission.seconds;
  added.hint = admission.hint;
  for (std::uint64_t dead = admission.deadOutputs; dead; dead &= dead - 1)
    added.operands[std::countr_zero(dead)].isExpectedDead = true;
  // What brookc found dead is so only if all the calls came that it expected.
  if (admission.hint == Hint::First || admission.endsHint)
    for (HeldCall &earlier : held().first(count - !admission.endsHint))
      for (HeldCall::Operand &operand : earlier.operands)
        if (std::exchange(operand.isExpectedDead, false) && admission.endsHint && operand.handle)
          markDiscarded(Handle::of(operand.handle));

  additions.store(additions.load(std::memory_order_relaxed) + 1, std::memory_order_relaxed);
  if (!admission.waits)
    runHeld();
  else if (count == capacity)
    runHeld(brookc::fusion::mostCalls);
  const bool isGuess = admission.hint == Hint::None || admission.endsHint;
  if (admission.waits && isGuess && count != 0 && tier() == Tier::Adaptive &&
      device.info().api != Api::Cpu)
    watch();
  return true;
}

/// The program may now do host work, and expects the device to be busy meanwhile.
void Window::watch() {
  hasDeadline = true;
  if (isWatched)
    return;
  const auto keepDeadline = [this] {
    std::uint64_t seen = 0;
    for (unsigned idle = 0;;) {
      std::this_thread::sleep_for(tick);
      // While calls keep coming, their thread must not have to wait for the lock.
      if (const std::uint64_t now = additions; std::exchange(seen, now) != now) {
        idle = 0;
        continue;
      }
      const Lock lock(*this);
      idle = seen == additions ? idle + 1 : 0;
      if (idle != 0 && hasDeadline) {
        runHeld();
        profileBoundary("the second came too late");
      }
      if (idle == idleTicks) {
        isWatched = false;
        return;
      }
    }
  };
  try {
    const SignalsBlocked blocked;
    std::thread(keepDeadline).detach();
    isWatched = true;
  } catch (const std::system_error &) {
    runHeld();
  }
}

} // namespace brook::rt
