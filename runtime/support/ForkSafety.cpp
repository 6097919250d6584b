#include "support/ForkSafety.h"

#include <ctime>
#include <pthread.h>

namespace brook::rt {
namespace {

constexpr pthread_rwlock_t unlocked = PTHREAD_RWLOCK_WRITER_NONRECURSIVE_INITIALIZER_NP;

/// Each thread that holds a ForkSafeMutex is a reader, and a thread that forks is the writer.
constinit pthread_rwlock_t forkLock = unlocked;

constinit thread_local unsigned mutexesHeld = 0;
constinit thread_local bool isWriter = false;

/// A driver may fork to run its linker: within a call that holds a mutex, or on a thread for which
/// such a call waits. Hence the test and the time limit.
void beforeFork() {
  constexpr time_t patience = 10;
  const timespec deadline{time(nullptr) + patience, 0};
  isWriter = mutexesHeld == 0 && pthread_rwlock_timedwrlock(&forkLock, &deadline) == 0;
  mutexesHeld += isWriter; // The program's own fork handlers may use Brook.
}

void afterForkInParent() {
  mutexesHeld -= isWriter;
  if (isWriter)
    pthread_rwlock_unlock(&forkLock);
}

/// The lock counts waiting threads that the child does not have.
void afterForkInChild() {
  afterForkInParent();
  forkLock = unlocked;
  if (mutexesHeld)
    pthread_rwlock_rdlock(&forkLock);
}

[[gnu::constructor]] void watchForks() {
  pthread_atfork(beforeFork, afterForkInParent, afterForkInChild);
}

} // namespace

void ForkSafeMutex::lock() {
  if (mutexesHeld++ == 0)
    pthread_rwlock_rdlock(&forkLock);
  mutex.lock();
}

void ForkSafeMutex::unlock() {
  mutex.unlock();
  if (--mutexesHeld == 0)
    pthread_rwlock_unlock(&forkLock);
}

} // namespace brook::rt
