#include "core/Device.h"

#include "core/Background.h"
#include "core/MemoryPool.h"
#include "core/Profile.h"
#include "core/ProgramBuilder.h"
#include "core/Staging.h"
#include "core/Tier.h"
#include "support/Environment.h"
#include "support/ForkSafety.h"

#include <future>
#include <unordered_map>
#include <utility>

namespace brook::rt {

Buffer::Buffer(Buffer &&other) noexcept { swap(other); }

Buffer &Buffer::operator=(Buffer &&other) noexcept {
  Buffer(std::move(other)).swap(*this);
  return *this;
}

Buffer::~Buffer() {
  if (address)
    device->recycle(*this);
}

void Buffer::swap(Buffer &other) noexcept {
  std::swap(device, other.device);
  std::swap(address, other.address);
  std::swap(size, other.size);
  std::swap(capacity, other.capacity);
  std::swap(use, other.use);
}

struct Device::State {
  explicit State(Backend &backend)
      : pool(backend, environmentBytes("BRT_MEMORY_LIMIT")), staging(backend),
        builder(backend, DiskCache::fromEnvironment(), environmentText("BRT_SAVE_SOURCES")) {
    requireValidTier();
  }

  MemoryPool pool;
  Staging staging;
  ProgramBuilder builder;

  ForkSafeMutex programMutex;
  /// By source, so that a library which is loaded again finds the programs that it had.
  std::unordered_map<std::string, std::shared_future<std::unique_ptr<Program>>> programs;

  ForkSafeMutex exitMutex;
  std::vector<std::function<void()>> exitActions;
};

Device::Device(std::unique_ptr<Backend> backend)
    : implementation(std::move(backend)), state(std::make_unique<State>(*implementation)) {}

Device::~Device() = default;

Buffer Device::allocate(std::size_t bytes, Use use) {
  Buffer buffer;
  buffer.device = this;
  buffer.size = bytes;
  buffer.use = use;
  if (use == Use::Result)
    buffer.address = state->staging.takeResultSlot(bytes);
  if (!buffer.address) {
    const MemoryPool::Block block = state->pool.take(bytes);
    buffer.address = block.memory;
    buffer.capacity = block.capacity;
  }
  if (use == Use::Stream)
    profileStreamMemory(static_cast<std::ptrdiff_t>(bytes));
  return buffer;
}

void Device::recycle(const Buffer &buffer) noexcept {
  if (buffer.use == Use::Stream)
    profileStreamMemory(-static_cast<std::ptrdiff_t>(buffer.size));
  if (buffer.capacity == 0)
    state->staging.returnResultSlot(buffer.address);
  else
    state->pool.give({buffer.address, buffer.capacity});
}

void Device::prepareTransfers() {
  if (info().isGpu)
    runInBackground(*this, Urgency::Speculative, [this] { state->staging.prepareLanes(); });
}

void Device::upload(const Region &to, const void *from, const Box &box, bool wait) {
  state->staging.upload(to, from, box, wait);
}

void Device::download(void *to, const Region &from, const Box &box, bool wait) {
  state->staging.download(to, from, box, wait);
}

std::unique_ptr<Program> Device::build(const std::string &kernel, const std::string &source,
                                       const char *entry) {
  return state->builder.build(kernel, source, entry);
}

Program &Device::programOf(const std::string &kernel, const std::string &source,
                           const char *entry) {
  DriverGate::Pass(backend().gate)
      .require(); // A forked child has lost the thread that is building.
  const ProfilePause building;
  std::promise<std::unique_ptr<Program>> promise;
  std::unique_lock lock(state->programMutex);
  const auto [place, isNew] = state->programs.try_emplace(source, promise.get_future());
  const auto program = place->second;
  lock.unlock();
  try {
    if (isNew)
      promise.set_value(build(kernel, source, entry));
  } catch (...) {
    promise.set_exception(std::current_exception());
    lock.lock();
    state->programs.erase(source);
  }
  return *program.get();
}

bool Device::hasProgram(const std::string &source) {
  std::unique_lock lock(state->programMutex);
  if (state->programs.contains(source))
    return true;
  lock.unlock();
  return recall(source).has_value();
}

std::optional<std::string> Device::recall(const std::string &key) const {
  return state->builder.recall(key);
}

void Device::remember(const std::string &key, std::string_view value) const {
  state->builder.remember(key, value);
}

void Device::atExit(std::function<void()> action) {
  const std::lock_guard lock(state->exitMutex);
  state->exitActions.push_back(std::move(action));
}

void Device::runExitActions() {
  std::unique_lock lock(state->exitMutex);
  while (!state->exitActions.empty()) {
    const std::function<void()> action = std::move(state->exitActions.back());
    state->exitActions.pop_back();
    lock.unlock();
    action();
    lock.lock();
  }
}

} // namespace brook::rt
