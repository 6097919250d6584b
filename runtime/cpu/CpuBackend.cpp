// The back end that needs no driver. Its kernels are compiled with the program, and all work is
// done by the time a method returns, so its queue is always empty.
#include "core/BoxCopy.h"
#include "core/Platform.h"
#include "cpu/InstructionSet.h"
#include "support/FloatEnvironment.h"
#include "support/ThreadPool.h"

#include <atomic>
#include <chrono>
#include <climits>
#include <cstdlib>
#include <fstream>
#include <sys/mman.h>
#include <sys/sysinfo.h>

namespace brook::rt {
namespace {

constexpr std::size_t hugePage = std::size_t{2} << 20;

/// Streams that all started on a huge page would compete for the same sets of every cache, so they
/// start at one of this many multiples of an odd number of lines past it.
constexpr std::size_t cacheLine = 64, stagger = 133 * cacheLine, staggers = 16;

/// Less than this is not worth another thread.
constexpr std::size_t copyShare = std::size_t{256} << 10;

std::string processorName() {
  std::ifstream cpuinfo("/proc/cpuinfo");
  for (std::string line; std::getline(cpuinfo, line);)
    if (const std::size_t colon = line.find(": ");
        line.starts_with("model name") && colon != std::string::npos)
      return line.substr(colon + 2);
  return "CPU";
}

DeviceInfo describeProcessor() {
  struct sysinfo system{};
  sysinfo(&system);
  return {.api = Api::Cpu,
          .name = processorName(),
          .driver = std::string("libbrook " BROOK_VERSION ", ") + instructionSet().name,
          .computeUnits = threadCount(),
          .maxGroupSize = UINT_MAX,
          .sharedMemory = SIZE_MAX,
          .maxArgumentSize = SIZE_MAX,
          .memory = (system.totalram + system.totalswap) * system.mem_unit};
}

struct CpuEvent final : Event {
  bool isDone() override { return true; }
  void wait() override {}
  double secondsSince(Event &earlier) override {
    return std::chrono::duration<double>(time - static_cast<CpuEvent &>(earlier).time).count();
  }

  std::chrono::steady_clock::time_point time = std::chrono::steady_clock::now();
};

class CpuBackend final : public Backend {
public:
  explicit CpuBackend(DeviceInfo device) : device(std::move(device)) {}

  const DeviceInfo &info() const override { return device; }
  void *nativeQueue() override { return nullptr; }

  Memory allocate(std::size_t bytes) override {
    const bool isHuge = bytes >= 2 * hugePage;
    const std::size_t skipped = cacheLine + (isHuge ? allocations++ % staggers * stagger : 0);
    void *block = nullptr;
    if (posix_memalign(&block, isHuge ? hugePage : cacheLine, skipped + bytes) != 0)
      throw OutOfMemory("the system refused");
    if (isHuge)
      madvise(block, skipped + bytes, MADV_HUGEPAGE);
    const Memory memory = static_cast<std::byte *>(block) + skipped;
    blockOf(memory) = block;
    return memory;
  }

  void release(Memory memory) noexcept override { std::free(blockOf(memory)); }

  void zero(Memory memory, std::size_t bytes) override {
    parallelFor((bytes + copyShare - 1) / copyShare, [&](std::size_t begin, std::size_t end) {
      std::memset(static_cast<std::byte *>(memory) + begin * copyShare, 0,
                  std::min(end * copyShare, bytes) - begin * copyShare);
    });
  }

  void upload(const Region &to, const void *from, const Box &box, bool /*wait*/) override {
    copy(to, packedRegion(from, box), box);
  }

  void download(void *to, const Region &from, const Box &box, bool /*wait*/) override {
    copy(packedRegion(to, box), from, box);
  }

  void copy(const Region &to, const Region &from, const Box &box) override {
    const BoxPieces pieces({to, from, box}, copyShare);
    parallelFor(pieces.size(), [&](std::size_t begin, std::size_t end) {
      for (std::size_t i = begin; i < end; ++i)
        pieces[i].runOnHost();
    });
  }

  std::string compile(const std::string & /*source*/) override { throw Failure(noCompiler); }

  std::unique_ptr<Program> load(const std::string & /*binary*/, const char * /*entry*/) override {
    throw Failure(noCompiler);
  }

  void launch(Program &program, const Dispatch &dispatch) override {
    const CpuProgram::Entry entry = static_cast<CpuProgram &>(program).entry;
    parallelFor(dispatch.groups[0], [&](std::size_t begin, std::size_t end) {
      const DefaultFloatEnvironment arithmetic;
      for (std::size_t group = begin; group < end; ++group)
        entry(dispatch.arguments.data(), dispatch.buffers.data(), group);
    });
  }

  std::unique_ptr<Event> mark(Timing) override { return std::make_unique<CpuEvent>(); }
  void finish() override {}

private:
  static constexpr const char *noCompiler = "CPU kernels are compiled with the program";

  static void *&blockOf(Memory memory) { return static_cast<void **>(memory)[-1]; }

  DeviceInfo device;
  std::atomic<std::size_t> allocations = 0;
};

class CpuPlatform final : public Platform {
public:
  std::vector<DeviceInfo> devices() const override { return {device}; }

  std::unique_ptr<Backend> open(std::size_t /*index*/) override {
    return std::make_unique<CpuBackend>(device);
  }

private:
  DeviceInfo device = describeProcessor();
};

} // namespace

std::unique_ptr<Platform> makeCpuPlatform() { return std::make_unique<CpuPlatform>(); }

} // namespace brook::rt
