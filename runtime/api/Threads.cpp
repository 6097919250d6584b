// Brook+'s thread, lock and barrier.
#include "brook/CPUThread.h"

#include <atomic>
#include <mutex>
#include <utility>

namespace brook {

CPUThread::~CPUThread() { join(); }

bool CPUThread::create(threadFunc function, void *argument) {
  if (isJoinable || !function)
    return false;
  data = argument;
  isJoinable = pthread_create(&id, nullptr, function, argument) == 0;
  return isJoinable;
}

bool CPUThread::join() {
  return std::exchange(isJoinable, false) && pthread_join(id, nullptr) == 0;
}

struct ThreadLock::State {
  std::recursive_mutex mutex;
  std::atomic<unsigned> depth = 0;
};

ThreadLock::ThreadLock() : state(new State) {}

ThreadLock::~ThreadLock() { delete state; }

void ThreadLock::lock() {
  state->mutex.lock();
  ++state->depth;
}

bool ThreadLock::tryLock() {
  if (!state->mutex.try_lock())
    return false;
  ++state->depth;
  return true;
}

void ThreadLock::unlock() {
  --state->depth;
  state->mutex.unlock();
}

bool ThreadLock::isLocked() const { return state->depth != 0; }

struct CondVar::State {
  pthread_barrier_t barrier;
};

CondVar::~CondVar() { destroy(); }

bool CondVar::init(unsigned threadCount) {
  destroy();
  state = new State;
  if (pthread_barrier_init(&state->barrier, nullptr, threadCount) != 0)
    delete std::exchange(state, nullptr);
  return state != nullptr;
}

bool CondVar::destroy() {
  if (!state)
    return false;
  pthread_barrier_destroy(&state->barrier);
  delete std::exchange(state, nullptr);
  return true;
}

void CondVar::syncThreads() {
  if (state)
    pthread_barrier_wait(&state->barrier);
}

} // namespace brook
