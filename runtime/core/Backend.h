// All that libbrook asks of a back end. Shapes, views, aliasing, pooling, caching and scheduling
// live above this interface, once.
#pragma once

#include "core/DriverGate.h"
#include "core/LaunchHistory.h"
#include "support/Failure.h"

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <vector>

namespace brook::rt {

enum class Api { Cpu, OpenCL, Cuda };

constexpr unsigned pciNvidia = 0x10de, pciAmd = 0x1002, pciIntel = 0x8086;

struct DeviceInfo {
  Api api = Api::Cpu;
  std::string name;
  std::string driver;
  std::string compiler; ///< Whatever else decides what a source compiles to: version and options.
  unsigned vendor = 0;  ///< A GPU's PCI vendor.
  bool isGpu = false;
  bool isDiscrete = false;  ///< A GPU with memory of its own.
  bool hasWatchdog = false; ///< A launch that lasts for seconds is killed.
  bool isTested = true; ///< Otherwise its optimised programs are checked before they are trusted.
  bool hasDouble = true;
  /// Where its arithmetic falls short of the language's. Each completes "it ...".
  std::vector<std::string> deviations;
  bool kernelsReachPinned = false; ///< An address in pinned memory is also a Memory.
  bool hasWarpBarriers = false;    ///< Some lanes of a warp can meet while the rest go on.
  bool batchesLaunches = false;    ///< Launches cost less in a batch.
  unsigned computeUnits = 1;
  unsigned maxGroupSize = 1;
  /// Any program may allow less, for want of registers. Other drivers spill registers instead.
  bool programsLimitGroups = false;
  std::size_t sharedMemory = 0;
  std::size_t privateMemory = SIZE_MAX; ///< For the local arrays of all of a group's instances.
  std::size_t maxArgumentSize = 0;
  std::size_t memory = 0;
};

/// A host pointer, a CUdeviceptr or a cl_mem. Fresh memory is aligned to at least 64 bytes.
using Memory = void *;

/// Where a box of bytes lies in a buffer.
struct Region {
  Memory memory = nullptr;
  std::size_t offset = 0;
  std::array<std::size_t, 3> pitch{}; ///< Bytes between neighbours along y, z and w.
};

/// Bytes in a row, then the extents along y, z and w.
using Box = std::array<std::size_t, 4>;

/// One compiled entry point.
struct Program {
  virtual ~Program() = default;
  std::string kernel, sourceHash;
  unsigned maxGroupSize = 0; ///< May be below the device's, for want of registers.
};

/// On the CPU a Program is a function that the translated file carries, called once for each group.
struct CpuProgram : Program {
  using Entry = void (*)(const void *arguments, void *const *buffers, std::size_t group);
  Entry entry = nullptr;
};

/// An entry point takes `buffers`, of which any may be null, and then `arguments` by value unless
/// that is empty. The CPU uses only `groups[0]`, and runs a single group on the calling thread.
struct Dispatch {
  std::array<std::size_t, 3> groups{1, 1, 1};
  std::array<std::size_t, 3> groupSize{1, 1, 1};
  std::span<const Memory> buffers;
  std::span<const std::byte> arguments;
};

/// An event that knows its time takes longer to record.
enum class Timing { Untimed, Timed };

/// A point in a device's queue.
struct Event {
  virtual ~Event() = default;
  virtual bool isDone() = 0;
  virtual void wait() = 0;
  /// The device's time between two timed events that are done.
  virtual double secondsSince(Event &earlier) = 0;
};

/// One device and its single in-order queue. Any thread may call any method at any time. Methods
/// throw Failure, and return without waiting unless they say otherwise.
class Backend {
public:
  virtual ~Backend() = default;

  virtual const DeviceInfo &info() const = 0;
  /// The CUstream or cl_command_queue.
  virtual void *nativeQueue() = 0;

  virtual Memory allocate(std::size_t bytes) = 0;
  virtual void release(Memory memory) noexcept = 0;
  virtual void zero(Memory memory, std::size_t bytes) = 0;

  /// Host memory that transfers reach at full speed, or null if any other does as well. It lasts
  /// as long as the back end.
  virtual std::byte *allocatePinned(std::size_t /*bytes*/) { return nullptr; }
  virtual bool isPinned(const void * /*host*/) { return false; }

  /// The host array is packed. Both have finished with it on return if `wait` is set.
  virtual void upload(const Region &to, const void *from, const Box &box, bool wait) = 0;
  virtual void download(void *to, const Region &from, const Box &box, bool wait) = 0;
  virtual void copy(const Region &to, const Region &from, const Box &box) = 0;

  /// Compiles to a binary that can be cached. A Failure holds the compiler's log.
  virtual std::string compile(const std::string &source) = 0;
  virtual std::unique_ptr<Program> load(const std::string &binary, const char *entry) = 0;
  virtual void launch(Program &program, const Dispatch &dispatch) = 0;
  /// Between these, the back end may keep launches back to submit them together. They keep their
  /// places in the queue. A failure that comes too late for its `launch` to throw is a sticky one.
  virtual void beginBatch() {}
  virtual void endBatch() noexcept {}

  virtual std::unique_ptr<Event> mark(Timing timing) = 0;
  /// Waits for all that is queued.
  virtual void finish() = 0;

  /// Every call into a vendor's driver goes through this.
  DriverGate gate;
  LaunchHistory history;

  /// For a sticky error: this call and all later ones fail, with a message that names the suspects.
  [[noreturn]] void failForGood(const std::string &error) {
    throw Failure(gate.closeForFault(history.explainFault(error)));
  }
};

} // namespace brook::rt
