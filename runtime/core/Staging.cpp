#include "core/Staging.h"

#include "support/ThreadPool.h"

#include <exception>
#include <functional>

namespace brook::rt {
namespace {

constexpr std::size_t resultSize = 256;
constexpr std::size_t resultCount = 64;

} // namespace

class Staging::PieceQueue {
public:
  PieceQueue(const BoxCopy &copy, std::size_t limit) : pieces(copy, limit) {}

  std::size_t size() const { return pieces.size(); }

  std::optional<BoxCopy> take() {
    const std::size_t index = next++;
    return index < pieces.size() ? std::optional(pieces[index]) : std::nullopt;
  }

private:
  BoxPieces pieces;
  std::atomic<std::size_t> next = 0;
};

void Staging::Chunk::waitForDevice() {
  if (const std::unique_ptr<Event> pending = std::move(transfer))
    pending->wait();
}

Staging::Staging(Backend &backend, StagingSizes sizes)
    : backend(backend), sizes(sizes), maxLanes(std::min(sizes.lanes, threadCount())) {}

void Staging::upload(const Region &to, const void *from, const Box &box, bool wait) {
  const std::size_t bytes = bytesIn(box);
  if (backend.info().isGpu && bytes <= sizes.smallUpload) {
    const std::lock_guard lock(transferMutex);
    if (std::byte *pinned = takeFromRing(bytes)) {
      std::memcpy(pinned, from, bytes);
      return backend.upload(to, pinned, box, false);
    }
  } else if (backend.info().isGpu && wait && isForLanes(from, bytes)) {
    if (runInLanes({to, packedRegion(from, box), box}, &Staging::uploadInLane))
      return;
  }
  backend.upload(to, from, box, wait);
}

void Staging::download(void *to, const Region &from, const Box &box, bool wait) {
  if (!backend.info().isGpu || !wait)
    return backend.download(to, from, box, wait);

  const BoxCopy copy{packedRegion(to, box), from, box};
  if (isResultSlot(from.memory)) {
    DriverGate::Pass(backend.gate).require();
    backend.finish();
    return copy.runOnHost();
  }
  if (const std::size_t bytes = bytesIn(box); bytes <= sizes.ring) {
    const std::lock_guard lock(transferMutex);
    if (reserveRing()) {
      // The queue is in order, so earlier uploads will have left the ring before this enters it.
      backend.download(ring, from, box, true);
      std::memcpy(to, ring, bytes);
      ringUsed = 0;
      return;
    }
  } else if (isForLanes(to, bytes) && runInLanes(copy, &Staging::downloadInLane)) {
    return;
  }
  backend.download(to, from, box, true);
}

bool Staging::isForLanes(const void *host, std::size_t bytes) {
  return bytes >= sizes.large && maxLanes > 1 && !backend.isPinned(host);
}

bool Staging::reserveRing() {
  DriverGate::Pass(backend.gate).require(); // A forked child does not inherit pinned memory.
  if (!ring)
    ring = backend.allocatePinned(sizes.ring);
  return ring != nullptr;
}

std::byte *Staging::takeFromRing(std::size_t bytes) {
  if (!reserveRing())
    return nullptr;
  if (ringUsed + bytes > sizes.ring) {
    backend.finish();
    ringUsed = 0;
  }
  std::byte *taken = ring + ringUsed;
  ringUsed += (bytes + 63) / 64 * 64;
  return taken;
}

std::optional<Staging::Lane> Staging::makeLane() {
  std::byte *memory = backend.allocatePinned(2 * sizes.chunk);
  return memory ? std::optional(Lane{Chunk{memory}, Chunk{memory + sizes.chunk}}) : std::nullopt;
}

void Staging::prepareLanes() {
  if (maxLanes == 1)
    return;
  parallelFor(maxLanes, [](std::size_t, std::size_t) {});
  for (std::unique_lock lock(transferMutex); lanes.size() < maxLanes;) {
    lock.unlock(); // Small transfers go on meanwhile.
    std::optional<Lane> lane = makeLane();
    lock.lock();
    if (!lane)
      return;
    lanes.push_back(std::move(*lane));
  }
}

std::size_t Staging::reserveLanes(std::size_t wanted) {
  DriverGate::Pass(backend.gate).require();
  while (lanes.size() < wanted) {
    std::optional<Lane> lane = makeLane();
    if (!lane)
      return lanes.size();
    lanes.push_back(std::move(*lane));
  }
  return wanted;
}

bool Staging::runInLanes(const BoxCopy &copy, void (Staging::*runLane)(Lane &, PieceQueue &)) {
  // Threads that queue many small pieces spend their time on the driver's lock.
  const std::size_t evenShare = (bytesIn(copy.box) / (2 * maxLanes) + 4095) / 4096 * 4096;
  PieceQueue pieces(copy, std::clamp(evenShare, sizes.chunk / 2, sizes.chunk));

  const std::lock_guard lock(transferMutex);
  const std::size_t count = reserveLanes(std::min<std::size_t>(maxLanes, (pieces.size() + 1) / 2));
  std::vector<std::exception_ptr> failures(count);
  parallelFor(count, [&](std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i) {
      try {
        std::invoke(runLane, this, lanes[i], pieces);
      } catch (...) {
        failures[i] = std::current_exception();
      }
    }
  });
  for (const std::exception_ptr &failure : failures)
    if (failure)
      std::rethrow_exception(failure);
  return count > 0;
}

void Staging::uploadInLane(Lane &lane, PieceQueue &pieces) {
  while (const std::optional<BoxCopy> piece = pieces.take()) {
    std::swap(lane[0], lane[1]);
    Chunk &chunk = lane[0];
    chunk.waitForDevice();
    std::memcpy(chunk.memory, addressOf(piece->from), bytesIn(piece->box));
    backend.upload(piece->to, chunk.memory, piece->box, false);
    chunk.transfer = backend.mark(Timing::Untimed);
  }
}

void Staging::downloadInLane(Lane &lane, PieceQueue &pieces) {
  const auto request = [&](Chunk &chunk) {
    const std::optional<BoxCopy> piece = pieces.take();
    if (piece) {
      backend.download(chunk.memory, piece->from, piece->box, false);
      chunk.transfer = backend.mark(Timing::Untimed);
    }
    return piece;
  };
  for (std::optional<BoxCopy> piece = request(lane[0]); piece;) {
    const std::optional<BoxCopy> next = request(lane[1]);
    lane[0].waitForDevice();
    std::memcpy(addressOf(piece->to), lane[0].memory, bytesIn(piece->box));
    std::swap(lane[0], lane[1]);
    piece = next;
  }
}

Memory Staging::takeResultSlot(std::size_t bytes) {
  if (bytes > resultSize || !backend.info().kernelsReachPinned)
    return nullptr;
  const std::lock_guard lock(resultMutex);
  if (!results) {
    results = backend.allocatePinned(resultCount * resultSize);
    for (std::size_t i = 0; results && i < resultCount; ++i)
      freeResults.push_back(results + i * resultSize);
  }
  if (freeResults.empty())
    return nullptr;
  Memory slot = freeResults.back();
  freeResults.pop_back();
  return slot;
}

void Staging::returnResultSlot(Memory slot) noexcept {
  const std::lock_guard lock(resultMutex);
  freeResults.push_back(slot);
}

bool Staging::isResultSlot(Memory memory) const {
  const std::byte *first = results;
  return first && std::less_equal<const void *>()(first, memory) &&
         std::less<const void *>()(memory, first + resultCount * resultSize);
}

} // namespace brook::rt
