// A back end with what libbrook keeps for it: pooled memory and compiled programs. Devices belong
// to the process and are never destroyed.
#pragma once

#include "core/Backend.h"

#include <functional>
#include <optional>

namespace brook::rt {

class Device;

enum class Use {
  Scratch,
  Stream, ///< Counts towards the profile's peak stream memory.
  Result, ///< A few bytes that a kernel stores once, for the quickest possible download.
};

/// Device memory that goes back to the pool when dropped. The queue is in order, so that is safe
/// while work on it is still in flight.
class Buffer {
public:
  Buffer() = default;
  Buffer(Buffer &&other) noexcept;
  Buffer &operator=(Buffer &&other) noexcept;
  ~Buffer();

  Memory memory() const { return address; }
  explicit operator bool() const { return address != nullptr; }

private:
  friend class Device;
  void swap(Buffer &other) noexcept;

  Device *device = nullptr;
  Memory address = nullptr;
  std::size_t size = 0;
  std::size_t capacity = 0;
  Use use = Use::Scratch;
};

/// Work that has been taken on for a device, and is not yet in its queue.
struct DeferredWork {
  /// Queues it all, and defers no more. Exit calls this before it waits for the device.
  virtual void close() = 0;

protected:
  ~DeferredWork() = default;
};

class Device {
public:
  explicit Device(std::unique_ptr<Backend> backend);
  ~Device();

  Backend &backend() { return *implementation; }
  const DeviceInfo &info() const { return description; }

  /// The contents are undefined. Empties the pool before it gives up with OutOfMemory.
  Buffer allocate(std::size_t bytes, Use use = Use::Scratch);

  /// Has a GPU get ready for large transfers, in the background.
  void prepareTransfers();
  /// As the back end's own, but by the fastest route for the size.
  void upload(const Region &to, const void *from, const Box &box, bool wait);
  void download(void *to, const Region &from, const Box &box, bool wait);

  /// Loads `source` from the disk cache, or compiles it. A Failure names the device and the driver,
  /// and gives the log and the place where the source was saved.
  std::unique_ptr<Program> build(const std::string &kernel, const std::string &source,
                                 const char *entry);
  /// The same, but built once for each source and kept. A thread that asks for a program that
  /// another is building waits for it.
  Program &programOf(const std::string &kernel, const std::string &source, const char *entry);
  /// Whether the disk cache has it, or its build has begun.
  bool hasProgram(const std::string &source);

  /// Keep a fact about this device and its driver in the disk cache.
  std::optional<std::string> recall(const std::string &key) const;
  void remember(const std::string &key, std::string_view value) const;

  /// Runs `action` at exit while the device still works, the latest first. It must not throw.
  void atExit(std::function<void()> action);
  void runExitActions();

  std::atomic<DeferredWork *> deferredWork = nullptr;

private:
  friend class Buffer;
  void recycle(const Buffer &buffer) noexcept;

  struct State;
  std::unique_ptr<Backend> implementation;
  const DeviceInfo &description = implementation->info();
  std::unique_ptr<State> state;
};

} // namespace brook::rt
