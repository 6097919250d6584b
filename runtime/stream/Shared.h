// State that must still work inside the destructors of global streams and after a fork.
#pragma once

#include <mutex>
#include <pthread.h>
#include <utility>

namespace brook::rt {

/// Locked access to the process's one T, which is never destroyed. A fork waits for the lock, so
/// hold only one Shared at a time.
template <class T> class Shared {
public:
  Shared() : lock(instance().mutex) {}
  T *operator->() { return &instance().value; }
  T &operator*() { return instance().value; }

private:
  struct Instance {
    Instance() {
      const auto unlock = [] { instance().mutex.unlock(); };
      pthread_atfork([] { instance().mutex.lock(); }, unlock, unlock);
    }
    std::mutex mutex;
    T value{};
  };

  static Instance &instance() {
    static auto *const one = new Instance;
    return *one;
  }

  std::lock_guard<std::mutex> lock;
};

/// One T for each thread, made on first need. Unlike a plain thread_local, it can be used after
/// the thread's own destructors have run, which is when those of global objects do.
template <class T> class PerThread {
public:
  /// Null if this thread has never asked for it.
  static T *peek() { return object; }

  static T &get() {
    if (!object) {
      object = new T;
      static thread_local const Reaper reaper;
    }
    return *object;
  }

private:
  struct Reaper {
    ~Reaper() { delete std::exchange(object, nullptr); }
  };

  static inline thread_local T *object = nullptr;
};

} // namespace brook::rt
