// State that must still work inside the destructors of global streams and after a fork.
#pragma once

#include "support/ForkSafety.h"

#include <utility>

namespace brook::rt {

/// Locked access to the process's one T, which is never destroyed.
template <class T> class Shared {
public:
  T *operator->() { return &**this; }
  T &operator*() { return *(value ? value : value = new T()); }

private:
  static inline constinit ForkSafeMutex mutex;
  static inline constinit T *value = nullptr;

  std::lock_guard<ForkSafeMutex> lock{mutex};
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
