// Moves data between ordinary host memory and a GPU faster than the drivers do. A GPU reads and
// writes only pinned memory, and a driver copies through that on one thread, which is several
// times slower than the bus.
#pragma once

#include "core/BoxCopy.h"

#include <mutex>
#include <optional>

namespace brook::rt {

/// Small transfers go through one pinned ring, large ones through several threads, and those in
/// between are left to the driver, which is as fast there.
struct StagingSizes {
  std::size_t smallUpload = std::size_t{64} << 10;
  std::size_t ring = std::size_t{256} << 10; ///< Also the largest small download.
  std::size_t large = std::size_t{4} << 20;
  std::size_t chunk = std::size_t{2} << 20; ///< The most that one thread copies at a time.
  unsigned lanes = 12;                      ///< The most threads that copy.
};

class Staging {
public:
  explicit Staging(Backend &backend, StagingSizes sizes = {});

  /// Pins the memory and starts the threads that a large transfer would otherwise have to.
  void prepareLanes();

  void upload(const Region &to, const void *from, const Box &box, bool wait);
  void download(void *to, const Region &from, const Box &box, bool wait);

  /// Pinned memory that a kernel stores to, so that fetching it is only a wait. Null if the device
  /// cannot do that, or none is free.
  Memory takeResultSlot(std::size_t bytes);
  void returnResultSlot(Memory slot) noexcept;

private:
  struct Chunk {
    std::byte *memory = nullptr;
    std::unique_ptr<Event> transfer; ///< The device is using the memory until this is done.
    void waitForDevice();
  };

  /// A thread fills or empties one chunk while the device works on the other.
  using Lane = std::array<Chunk, 2>;
  class PieceQueue;

  bool isForLanes(const void *host, std::size_t bytes);
  bool isResultSlot(Memory memory) const;
  bool reserveRing();
  std::byte *takeFromRing(std::size_t bytes);
  std::optional<Lane> makeLane();
  std::size_t reserveLanes(std::size_t wanted);
  bool runInLanes(const BoxCopy &copy, void (Staging::*runLane)(Lane &, PieceQueue &));
  void uploadInLane(Lane &lane, PieceQueue &pieces);
  void downloadInLane(Lane &lane, PieceQueue &pieces);

  Backend &backend;
  const StagingSizes sizes;
  const unsigned maxLanes;

  std::mutex transferMutex;
  std::byte *ring = nullptr; ///< For small transfers.
  std::size_t ringUsed = 0;
  std::vector<Lane> lanes;

  std::mutex resultMutex;
  std::atomic<std::byte *> results = nullptr;
  std::vector<Memory> freeResults;
};

} // namespace brook::rt
