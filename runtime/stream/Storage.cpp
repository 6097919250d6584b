#include "stream/Storage.h"

#include "stream/Transfer.h"
#include "support/Environment.h"

#include <utility>

namespace brook::rt {
namespace {

using Lock = std::lock_guard<ForkSafeMutex>;

std::size_t messagesKept() {
  constexpr std::size_t usual = 5;
  try {
    return environmentCount("BRT_ERROR_LOG_SIZE").value_or(usual);
  } catch (const Failure &failure) {
    warn({"errorLog"}, failure.what());
    return usual;
  }
}

/// With one axis every component runs along it. With more, each runs along its own.
std::vector<float> iteratorValues(const abi::Iteration &iteration, const Shape &shape) {
  std::vector<float> values(elementCount(shape.extent) * iteration.width);
  for (unsigned k = 0; k < iteration.width; ++k) {
    const unsigned axis = shape.rank == 1 ? 0 : k;
    std::size_t stride = 1;
    for (unsigned faster = 0; faster < axis; ++faster)
      stride *= shape.extent[faster];
    const double start = iteration.start[k];
    const double span = iteration.end[k] - start;
    for (std::size_t i = 0; i < values.size() / iteration.width; ++i) {
      const std::size_t position = i / stride % shape.extent[axis];
      values[i * iteration.width + k] = float(start + span * double(position) / shape.extent[axis]);
    }
  }
  return values;
}

} // namespace

std::string describeRole(const char *role, const char *name) {
  return name ? concat(role, " '", name, "'") : role;
}

Storage::Storage(const Type &type, const Shape &shape, const Placement &placement)
    : shape(shape), placement(placement), elementType(&type) {}

Storage::~Storage() {
  if (!usesHostArray && !isPinned())
    return;
  // The program is free to reuse its own memory once the stream has gone.
  try {
    if (!device().backend().gate.hasExited())
      wait();
  } catch (const std::exception &) {
    reportException({"a stream's destructor"}, BR_ERROR_WRITE);
  }
}

void Storage::makeInvalid(const Incident &why) {
  fail(why);
  state = Contents::Invalid;
}

void Storage::wrap(Memory usersMemory) {
  memory = usersMemory;
  pinned = true;
  state = Contents::Ready;
}

bool Storage::learn(const Type &wanted) {
  if (!agree(type(), wanted))
    return false;
  if (type().isOpaque())
    elementType.store(&wanted, std::memory_order_release);
  return true;
}

void Storage::checkValid(const char *role, const char *name) const {
  if (!isValid())
    checkReadable(role, name);
}

void Storage::checkReadable(const char *role, const char *name) const {
  if (contents() <= Contents::Ready)
    return;
  const Lock lock(mutex);
  const std::string what = describeRole(role, name);
  const auto afterFailure = [&](Error error) {
    error.origin = errors.failure.origin;
    return error;
  };
  switch (contents()) {
  case Contents::Initial:
  case Contents::Ready:
    return;
  case Contents::Dead:
  case Contents::Released:
    throw Error(BR_ERROR_INVALID_PARAMATER,
                concat(what, " was released after the last use that brookc could see; give brookc "
                             "the C++ compiler's -D and -I options, or else -fno-early-release "
                             "and -fno-fuse"));
  case Contents::Failed:
    throw afterFailure(Error(errors.failure.code, concat(what, " holds a failed result")));
  case Contents::Invalid:
    throw afterFailure(Error(errors.failure.code, concat(what, " is invalid")));
  }
}

Buffer Storage::allocate() const {
  try {
    return device().allocate(elementCount(shape.extent) * type().size, Use::Stream);
  } catch (const OutOfMemory &failure) {
    throw OutOfMemory(concat("cannot allocate a stream ", describe(shape), " of ", type().name,
                             ": ", failure.what()));
  }
}

void Storage::fill(Memory fresh) const {
  if (iterationValues)
    upload(device(), packedView(fresh, shape.extent),
           iteratorValues(*iterationValues, shape).data(), type().size);
  else
    device().backend().zero(fresh, elementCount(shape.extent) * type().size);
}

Memory Storage::materialize() {
  uses.fetch_add(1, std::memory_order_relaxed);
  if (Memory present = memory.load(std::memory_order_acquire))
    return present;

  device(); // Before the lock is taken, since a device that cannot start ends the process.
  const Lock lock(mutex);
  if (!memory) {
    Buffer fresh = allocate();
    fill(fresh.memory());
    buffer = std::move(fresh);
    memory = buffer.memory();
    if (contents() == Contents::Initial)
      state = Contents::Ready;
  }
  return memory;
}

Storage::Overwrite Storage::beginOverwrite(bool apart) {
  if (Memory present = memory.load(std::memory_order_acquire); present && !apart)
    return {present};
  Buffer fresh = allocate();
  return {fresh.memory(), std::move(fresh)};
}

void Storage::commit(Overwrite overwrite) {
  uses.fetch_add(1, std::memory_order_relaxed);
  if (!overwrite.fresh && contents() == Contents::Ready)
    return;

  const Lock lock(mutex);
  if (overwrite.fresh) {
    buffer = std::move(overwrite.fresh);
    memory = overwrite.memory;
  }
  if (contents() == Contents::Failed)
    errors = {};
  state = Contents::Ready;
}

void Storage::dropMemory() {
  memory = nullptr;
  buffer = {};
}

void Storage::discard() {
  const Lock lock(mutex);
  dropMemory();
  if (contents() < Contents::Dead)
    state = Contents::Dead;
}

void Storage::release() {
  const Lock lock(mutex);
  dropMemory();
  state = Contents::Released;
}

std::shared_ptr<Storage> Storage::releasedCopy() const {
  auto copy = std::make_shared<Storage>(type(), shape, placement);
  const Lock lock(mutex);
  copy->errors = errors;
  copy->state = Contents::Released;
  return copy;
}

Memory Storage::pin() {
  Memory present = materialize();
  pinned = true;
  return present;
}

void Storage::record(const Incident &incident) {
  if (errors.code == BR_NO_ERROR)
    errors.code = incident.code;
  if (errors.log.size() < messagesKept() &&
      (errors.log.empty() || errors.log.back() != incident.message))
    errors.log.push_back(incident.message);
}

void Storage::flag(const Incident &incident) {
  const Lock lock(mutex);
  record(incident);
}

void Storage::fail(const Incident &incident) {
  const Lock lock(mutex);
  record(incident);
  if (contents() < Contents::Failed && !iterationValues) {
    errors.failure = incident;
    state = Contents::Failed;
  }
}

BRerror Storage::takeError() {
  const Lock lock(mutex);
  return std::exchange(errors.code, BR_NO_ERROR);
}

const char *Storage::takeLog() {
  const Lock lock(mutex);
  takenLog.clear();
  for (const std::string &message : std::exchange(errors.log, {}))
    takenLog += message + "\n";
  return takenLog.c_str();
}

void Storage::noteTransferInFlight() {
  const Lock lock(mutex);
  markedUses = uses;
  event = device().backend().mark(Timing::Untimed);
  usesHostArray = true;
}

/// Launches pay for no event. One is made only when somebody asks.
std::shared_ptr<Event> Storage::lastWork() {
  const Lock lock(mutex);
  if (const std::uint64_t now = uses; std::exchange(markedUses, now) != now)
    event = device().backend().mark(Timing::Untimed);
  return event;
}

void Storage::forget(const std::shared_ptr<Event> &done) {
  const Lock lock(mutex);
  if (event == done) {
    event = nullptr;
    usesHostArray = false;
  }
}

bool Storage::isDone() {
  const std::shared_ptr<Event> last = lastWork();
  if (last && !last->isDone())
    return false;
  forget(last);
  return true;
}

/// A new event would follow all that is queued, and waiting for the queue itself is quicker.
void Storage::wait() {
  std::unique_lock lock(mutex);
  const std::shared_ptr<Event> last = event;
  const std::uint64_t now = uses;
  // Native code may have queued work that Brook never saw.
  const bool hasUnmarkedWork = markedUses != now || isPinned();
  lock.unlock();
  if (hasUnmarkedWork)
    device().backend().finish();
  else if (last)
    last->wait();
  else
    return;
  forget(last);
  lock.lock();
  markedUses = std::max(markedUses, now);
}

} // namespace brook::rt
