#include "call/Thread.h"

#include "call/HeldCalls.h"
#include "call/Run.h"
#include "stream/Shared.h"

#include <map>
#include <unistd.h>

namespace brook::rt {
namespace {

/// One thread's held calls, which any thread may run. A thread locks one of these at a time.
struct Holder {
  /// Recursive, because a call may end the process, which flushes again.
  std::recursive_mutex mutex;
  HeldCalls calls;
  const pid_t process = getpid();

  void flush() {
    const std::lock_guard lock(mutex);
    calls.abandon();
  }
};

using Holders = std::vector<std::shared_ptr<Holder>>;

struct ThreadState {
  ThreadState() { Shared<Holders>()->push_back(holder); }
  ~ThreadState() {
    holder->flush();
    std::erase(*Shared<Holders>(), holder);
  }

  std::map<const abi::KernelInfo *, Restriction> restrictions;
  const std::shared_ptr<Holder> holder = std::make_shared<Holder>();
};

using ThisThread = PerThread<ThreadState>;

void flushOtherThreads() {
  const ThreadState *own = ThisThread::peek();
  const Holders holders = *Shared<Holders>();
  const pid_t process = getpid();
  for (const std::shared_ptr<Holder> &holder : holders) {
    if (own && holder == own->holder)
      continue;
    // A lock that was taken at a fork is never released in the child.
    std::unique_lock lock(holder->mutex, std::defer_lock);
    if (holder->process == process)
      lock.lock();
    if (lock || lock.try_lock())
      holder->calls.abandon();
  }
}

/// Says whether the call is now held, or has run as the end of a fusion.
bool offer(Holder &holder, const Call &call) {
  std::unique_lock lock(holder.mutex);
  if (mustFollowHeldCalls(call, &holder.calls)) {
    lock.unlock();
    flushOtherThreads();
    lock.lock();
  }
  return holder.calls.take(call);
}

} // namespace

Restriction &pendingRestriction(const abi::KernelInfo &kernel) {
  flushHeldCalls();
  return ThisThread::get().restrictions[&kernel];
}

bool hasPendingRestriction() {
  const ThreadState *state = ThisThread::peek();
  return state && !state->restrictions.empty();
}

void expectFusion(const abi::Fusion &fusion) {
  Holder &holder = *ThisThread::get().holder;
  const std::lock_guard lock(holder.mutex);
  holder.calls.abandon();
  if (!hasPendingRestriction())
    holder.calls.begin(fusion);
}

void submit(const abi::KernelInfo &kernel, const abi::Argument *arguments) {
  Call call{kernel, arguments};
  ThreadState *state = ThisThread::peek();
  if (!state) {
    if (mustFollowHeldCalls(call, nullptr))
      flushOtherThreads();
    return run(call);
  }
  if (offer(*state->holder, call))
    return;

  const auto pending = state->restrictions.extract(&kernel);
  call.restriction = pending ? &pending.mapped() : nullptr;
  run(call);
}

void flushHeldCalls() {
  if (ThreadState *state = ThisThread::peek())
    state->holder->flush();
}

void flushHeldCalls(const Handle &stream) {
  flushHeldCalls();
  if (stream.storage().heldReads || stream.storage().heldWrites)
    flushOtherThreads();
}

void flushAllHeldCalls() {
  flushHeldCalls();
  flushOtherThreads();
}

} // namespace brook::rt
