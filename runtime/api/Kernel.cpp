// Kernel objects, and the calls that brookc places around them.
#include "core/DeviceChoice.h"
#include "window/Thread.h"

namespace brook::abi {

using rt::Handle;

void KernelBase::domainOffset(const uint4 &offset) const {
  rt::pendingRestriction(*description).offset = {offset.x, offset.y, offset.z, offset.w};
}

void KernelBase::domainSize(const uint4 &size) const {
  rt::pendingRestriction(*description).size = {size.x, size.y, size.z, size.w};
}

void KernelBase::call(const Argument *arguments) const { rt::submit(*description, arguments); }

void announceDoubles(const KernelInfo &kernel) { rt::noteKernelWithDoubles(kernel.name); }

bool hasElements(const stream &s) { return !Handle::of(s).isEmpty(); }

void unloadKernels() { rt::flushAllHeldCalls(); }

void expectCalls(const ExpectedCall *calls, unsigned count) { rt::expectCalls({calls, count}); }

void discard(stream &dead) { rt::discardContents(Handle::of(dead)); }

void release(stream &dead) {
  const Handle &handle = Handle::of(dead);
  rt::Storage &storage = handle.storage();
  // Dropping either of the last two would wait for the device, and free nothing sooner.
  if (!storage.isValid() || storage.isPinned() || storage.hasTransferInFlight())
    return;
  if (handle.isUnshared())
    storage.release();
  else
    dead = Handle::create(storage.releasedCopy());
}

} // namespace brook::abi
