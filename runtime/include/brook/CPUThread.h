// Brook+'s thread, lock and barrier. The guard is the original's, because the SDK's samples carry
// a global CPUThread under the same one, and rely on seeing only one of the two.
#ifndef _CPU_THREAD_H_
#define _CPU_THREAD_H_ // NOLINT(bugprone-reserved-identifier)

#pragma pack(push)
#pragma pack()

#include "abi/export.h"

#include <pthread.h>

namespace brook {

typedef void *(*threadFunc)(void *);

class BROOK_API CPUThread {
public:
  CPUThread() = default;
  CPUThread(const CPUThread &) = delete;
  CPUThread &operator=(const CPUThread &) = delete;
  /// Waits for the thread, if nothing has joined it.
  ~CPUThread();

  bool create(threadFunc function, void *argument);
  bool join();
  /// The argument that the thread was given.
  void *getData() const { return data; }
  pthread_t getID() const { return id; }

private:
  pthread_t id = pthread_t();
  void *data = nullptr;
  bool isJoinable = false;
};

/// A recursive mutex.
class BROOK_API ThreadLock {
public:
  ThreadLock();
  ThreadLock(const ThreadLock &) = delete;
  ThreadLock &operator=(const ThreadLock &) = delete;
  ~ThreadLock();

  void lock();
  bool tryLock();
  void unlock();
  bool isLocked() const;

private:
  struct State;
  State *state;
};

/// A barrier, in spite of its name.
class BROOK_API CondVar {
public:
  CondVar() = default;
  CondVar(const CondVar &) = delete;
  CondVar &operator=(const CondVar &) = delete;
  ~CondVar();

  bool init(unsigned threadCount);
  bool destroy();
  /// Returns when `threadCount` threads have called it.
  void syncThreads();

private:
  struct State;
  State *state = nullptr;
};

// What <brook/brook.h> makes global.
namespace unqualified {
using ::brook::CondVar;
using ::brook::CPUThread;
using ::brook::threadFunc;
using ::brook::ThreadLock;
} // namespace unqualified

} // namespace brook

#pragma pack(pop)
#endif
