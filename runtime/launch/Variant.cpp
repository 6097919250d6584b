#include "launch/Variant.h"

#include "support/Environment.h"
#include "support/Files.h"
#include "support/Hash.h"

#include <algorithm>
#include <atomic>
#include <bit>
#include <memory_resource>

namespace brook::rt {
namespace {

/// A kernel's programs are a list that only grows, so it is read without a lock.
struct Compiled {
  Device *device;
  Variant variant;
  Program *program;
  Compiled *next = nullptr;     ///< Of the same kernel.
  Compiled *previous = nullptr; ///< Of any kernel.
};

/// Keeps the lists reachable after the library that holds their kernel is unloaded.
std::atomic<Compiled *> latestCompiled;

/// Puts the CUDA twin of an OpenCL program with the saved sources, for NVRTC to check without a
/// GPU.
void saveCudaTwin(const abi::KernelInfo &kernel, const Variant &variant, bool argumentsInBuffer) {
  const std::filesystem::path folder = environmentText("BRT_SAVE_SOURCES");
  if (folder.empty())
    return;
  const std::string source = programSource(kernel, variant, Api::Cuda, argumentsInBuffer);
  replaceFile(folder / (entryName(kernel) + "-" + hashText(source) + ".cu"), source);
}

Program &programFor(const BoundCall &call, const Variant &variant, bool argumentsInBuffer) {
  const abi::KernelInfo &kernel = *call.kernel;
  const std::atomic_ref<void *> head(kernel.state[0]);
  void *first = head.load(std::memory_order_acquire);
  for (auto *known = static_cast<Compiled *>(first); known; known = known->next)
    if (known->device == call.device && known->variant == variant)
      return *known->program;

  const Api api = call.device->info().api;
  Program &program = call.device->programOf(
      kernel, programSource(kernel, variant, api, argumentsInBuffer), entryName(kernel).c_str());
  if (api == Api::OpenCL)
    saveCudaTwin(kernel, variant, argumentsInBuffer);

  auto *added = new Compiled{call.device, variant, &program};
  added->previous = latestCompiled.exchange(added);
  do
    added->next = static_cast<Compiled *>(first);
  while (!head.compare_exchange_weak(first, added, std::memory_order_acq_rel));
  return *added->program;
}

} // namespace

Variant::Variant(Driver driver, const Footprint &footprint)
    : driver(driver), groupX(usualGroupSize(footprint)),
      isDense(driver != Driver::Grid && footprint.isDense),
      access(footprint.kernel.slotCount, BRK_SINGLY) {
  allowIndex(std::max(footprint.count, footprint.reach));
  if (footprint.hasResized)
    for (const abi::Parameter &parameter : footprint.parameters())
      if (footprint.isResized(parameter))
        access[parameter.slot] = BRK_RESIZED;
}

std::size_t privateCopies(const Footprint &footprint) {
  return footprint.call.device->info().privateMemory / std::max(footprint.kernel.privateSize, 1U);
}

unsigned usualGroupSize(const Footprint &footprint) {
  // A driver inlines the element at several places, and each may have its own local arrays.
  const unsigned most = std::min(256U, footprint.call.device->info().maxGroupSize);
  return std::bit_floor(std::clamp<std::size_t>(privateCopies(footprint) / 8, 1, most));
}

void dispatch(const BoundCall &call, const Variant &variant, std::array<std::int64_t, 3> groups,
              Memory source, Memory target) {
  Device &device = *call.device;
  std::array<Memory, 32> room;
  std::pmr::monotonic_buffer_resource arena(static_cast<void *>(room.data()), sizeof room);
  std::pmr::vector<Memory> buffers(&arena);
  buffers.reserve(call.views.size() + 4);
  for (const View &view : call.views)
    buffers.push_back(view.memory);
  buffers.insert(buffers.end(), {source, target, call.log});

  // The block may be aligned to 32 bytes after the pointers.
  const std::size_t size = call.arguments.size();
  const bool inBuffer = buffers.size() * sizeof(Memory) + 32 + size > device.info().maxArgumentSize;
  Program &program = programFor(call, variant, inBuffer);

  Buffer block;
  if (inBuffer) {
    block = device.allocate(size);
    device.upload({block.memory()}, call.arguments.data(), {size, 1, 1, 1}, /*wait=*/true);
    buffers.push_back(block.memory());
  }

  Dispatch launch;
  std::ranges::copy(groups, launch.groups.begin());
  launch.groupSize = {variant.groupX, variant.groupY, 1};
  launch.buffers = buffers;
  if (!inBuffer)
    launch.arguments = call.arguments;
  device.backend().launch(program, launch);
}

} // namespace brook::rt
