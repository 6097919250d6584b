// What all the views of a stream share: its memory, taken at first use, and its error state.
#pragma once

#include "brook/abi/iter.h"
#include "stream/Placement.h"
#include "stream/Report.h"
#include "stream/Shape.h"
#include "stream/Type.h"
#include "support/ForkSafety.h"

#include <atomic>
#include <optional>

namespace brook::rt {

/// Any thread may call any method. Ready contents are reached without taking the lock.
class Storage {
public:
  enum class Contents {
    Initial,  ///< Zeros, or an iterator's values, which have no memory until they are needed.
    Ready,    ///< In memory.
    Dead,     ///< Discarded. Only a whole overwrite revives them.
    Failed,   ///< What should have written them failed. Likewise.
    Released, ///< Nothing revives this, or the next.
    Invalid,  ///< The stream never came to be.
  };

  Storage(const Type &type, const Shape &shape, const Placement &placement = threadPlacement);
  ~Storage();

  // These three come before any other use.
  void makeIterator(const abi::Iteration &values) { iterationValues = values; }
  void makeInvalid(const Incident &why);
  void wrap(Memory usersMemory);

  const Shape shape;
  const Placement placement;
  /// Belongs to the window of its device, and means nothing outside one reading of that.
  std::uint32_t numberInWindow = 0;

  Device &device() const { return placement.device(); }
  const Type &type() const { return *elementType.load(std::memory_order_acquire); }
  const abi::Iteration *iteration() const { return iterationValues ? &*iterationValues : nullptr; }
  Contents contents() const { return state.load(std::memory_order_acquire); }
  bool isValid() const { return contents() < Contents::Released; }
  /// Whether code outside Brook knows the memory, so that it must neither move nor go.
  bool isPinned() const { return pinned.load(std::memory_order_acquire); }

  /// Whether the elements can be of type `wanted`. If so, an opaque struct learns its fields.
  bool accept(const Type &wanted) { return &type() == &wanted || learn(wanted); }

  /// These throw an Error that follows from the stream's state. `role` and `name` say what the
  /// stream is to the caller, as in "input" and "a"; `name` may be null.
  void checkValid(const char *role, const char *name = nullptr) const;
  void checkReadable(const char *role, const char *name = nullptr) const;

  /// The memory, for reading or for writing some of the elements.
  Memory materialize();

  /// Memory for writing every element, which is not filled first. The stream does not change
  /// until `commit`, so an overwrite that fails to start can simply be dropped.
  struct Overwrite {
    Memory memory = nullptr;
    Buffer fresh;
  };
  /// With `apart`, the old contents stay readable meanwhile. That needs an unpinned stream.
  Overwrite beginOverwrite(bool apart = false);
  void commit(Overwrite overwrite);

  /// Gives the memory back. The caller has the only handle, and the stream is not pinned.
  void discard();
  void release();
  /// A released stream with this one's shape, type and error state.
  std::shared_ptr<Storage> releasedCopy() const;
  Memory pin();

  /// Notes an error that leaves the contents as they were, and one that spoils them.
  void flag(const Incident &incident);
  void fail(const Incident &incident);
  BRerror takeError();
  const char *takeLog();

  /// Follows a transfer that is still using a host array.
  void noteTransferInFlight();
  bool hasTransferInFlight() const { return usesHostArray; }
  /// Whether the work queued on the stream so far is done.
  bool isDone();
  void wait();

private:
  bool learn(const Type &wanted);
  Buffer allocate() const;
  void fill(Memory fresh) const;
  void record(const Incident &incident);
  void dropMemory();
  std::shared_ptr<Event> lastWork();
  void forget(const std::shared_ptr<Event> &done);

  std::atomic<const Type *> elementType;
  std::optional<abi::Iteration> iterationValues;
  std::atomic<Contents> state = Contents::Initial;
  std::atomic<Memory> memory = nullptr;
  std::atomic<bool> pinned = false;
  std::atomic<std::uint64_t> uses = 0; ///< Counts the work that has been queued on it.
  std::atomic<bool> usesHostArray = false;

  mutable ForkSafeMutex mutex; ///< Guards what follows, and all changes of `state` and `memory`.
  Buffer buffer;
  std::shared_ptr<Event> event;
  std::uint64_t markedUses = 0; ///< Those that come before `event`, or have ended.

  struct Errors {
    BRerror code = BR_NO_ERROR;
    std::vector<std::string> log;
    Incident failure; ///< Why the contents are Failed or Invalid.
  } errors;
  std::string takenLog;
};

/// "input 'a'", or just the role if there is no name.
std::string describeRole(const char *role, const char *name);

} // namespace brook::rt
