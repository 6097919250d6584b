// A forked child has one thread, so a lock that any other held at the fork would stay locked, over
// data that is half changed. A fork therefore waits until no thread holds one of these locks.
#pragma once

#include <atomic>
#include <mutex>

namespace brook::rt {

/// A mutex that is unlocked in a forked child. A thread may hold several, but takes none inside a
/// `parallelFor`, for which a holder may be waiting.
class ForkSafeMutex {
public:
  void lock();
  void unlock();

private:
  std::mutex mutex;
};

/// What `make` gave at the first call from this place. It stands for a local static, whose guard
/// is a lock too, and is never destroyed.
template <class Make> auto &madeOnce(Make make) {
  using Value = decltype(make());
  static constinit std::atomic<Value *> made = nullptr;
  static constinit ForkSafeMutex mutex;
  if (!made.load(std::memory_order_acquire)) {
    const std::lock_guard lock(mutex);
    if (!made.load(std::memory_order_relaxed))
      made.store(new Value(make()), std::memory_order_release);
  }
  return *made.load(std::memory_order_relaxed);
}

} // namespace brook::rt
