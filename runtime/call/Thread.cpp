#include "call/Thread.h"

#include "call/Group.h"
#include "call/Run.h"
#include "stream/Shared.h"

#include <map>

namespace brook::rt {
namespace {

struct ThreadState {
  ~ThreadState() { group.abandon(); }

  std::map<const abi::KernelInfo *, Restriction> restrictions;
  Group group;
};

using ThisThread = PerThread<ThreadState>;

} // namespace

Restriction &pendingRestriction(const abi::KernelInfo &kernel) {
  settle();
  return ThisThread::get().restrictions[&kernel];
}

bool hasPendingRestriction() {
  const ThreadState *state = ThisThread::peek();
  return state && !state->restrictions.empty();
}

void beginGroup(const abi::Fusion &fusion) {
  settle();
  if (!hasPendingRestriction())
    ThisThread::get().group.begin(fusion);
}

void submit(const abi::KernelInfo &kernel, const abi::Argument *arguments) {
  Call call{kernel, arguments};
  ThreadState *state = ThisThread::peek();
  if (!state)
    return run(call);
  if (state->group.take(call))
    return;

  const auto pending = state->restrictions.extract(&kernel);
  call.restriction = pending ? &pending.mapped() : nullptr;
  run(call);
}

void settle() {
  if (ThreadState *state = ThisThread::peek())
    state->group.abandon();
}

} // namespace brook::rt
