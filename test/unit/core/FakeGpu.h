// A back end in host memory that behaves as a GPU does at its worst: nothing that is queued
// happens until someone waits for it.
#pragma once

#include "core/BoxCopy.h"

#include <deque>
#include <list>
#include <map>
#include <mutex>
#include <optional>

namespace brook::rt::test {

struct FakeGpu final : Backend {
  DeviceInfo description{.api = Api::OpenCL,
                         .name = "Fake GPU",
                         .driver = "1.2.3",
                         .isGpu = true,
                         .kernelsReachPinned = true,
                         .memory = std::size_t{1} << 40};
  std::size_t freeBytes = SIZE_MAX;
  std::map<Memory, std::size_t> blocks; ///< Mere tokens, with their sizes.
  std::size_t allocations = 0;
  std::atomic<int> compilations = 0;
  std::atomic<int> transfersLeft = INT32_MAX;
  std::optional<std::string> compilerLog; ///< If set, compiling fails.
  std::string binaryFormat = "v1:";
  double clock = 0; ///< The seconds that markers record.

  const DeviceInfo &info() const override { return description; }
  void *nativeQueue() override { return nullptr; }

  Memory allocate(std::size_t bytes) override {
    if (bytes > freeBytes)
      throw OutOfMemory("full");
    freeBytes -= bytes;
    ++allocations;
    return blocks.emplace(hostMemory(1), bytes).first->first;
  }

  void release(Memory memory) noexcept override { freeBytes += blocks.extract(memory).mapped(); }
  std::byte *allocatePinned(std::size_t bytes) override { return hostMemory(bytes); }

  void upload(const Region &to, const void *from, const Box &box, bool wait) override {
    copy(to, packedRegion(from, box), box);
    if (wait)
      finish();
  }

  void download(void *to, const Region &from, const Box &box, bool wait) override {
    copy(packedRegion(to, box), from, box);
    if (wait)
      finish();
  }

  void copy(const Region &to, const Region &from, const Box &box) override {
    if (transfersLeft-- <= 0)
      throw Failure("the bus broke");
    const std::lock_guard lock(mutex);
    queue.push_back({to, from, box});
  }

  std::string compile(const std::string &source) override {
    ++compilations;
    if (compilerLog)
      throw Failure(*compilerLog);
    return binaryFormat + source;
  }

  std::unique_ptr<Program> load(const std::string &binary, const char *) override {
    if (!binary.starts_with(binaryFormat))
      throw Failure("not my binary");
    return std::make_unique<Program>();
  }

  void zero(Memory, std::size_t) override { throw Failure("the fake cannot clear memory"); }
  void launch(Program &, const Dispatch &) override { throw Failure("the fake cannot launch"); }

  std::unique_ptr<Event> mark(Timing) override {
    const std::lock_guard lock(mutex);
    return std::make_unique<Marker>(*this, queue.size());
  }

  void finish() override { mark(Timing::Untimed)->wait(); }

private:
  struct Marker final : Event {
    Marker(FakeGpu &gpu, std::size_t position) : gpu(gpu), position(position), time(gpu.clock) {}
    bool isDone() override { return gpu.done >= position; }
    void wait() override {
      for (const std::lock_guard lock(gpu.mutex); gpu.done < position; ++gpu.done)
        gpu.queue[gpu.done].runOnHost();
    }
    double secondsSince(Event &start) override { return time - dynamic_cast<Marker &>(start).time; }

    FakeGpu &gpu;
    std::size_t position;
    double time;
  };

  std::byte *hostMemory(std::size_t bytes) { return owned.emplace_back(bytes).data(); }

  std::list<std::vector<std::byte>> owned;
  std::mutex mutex;
  std::deque<BoxCopy> queue;
  std::atomic<std::size_t> done = 0;
};

} // namespace brook::rt::test
