#include "launch/CpuChain.h"

#include "launch/CpuTasks.h"
#include "support/Shared.h"

#include <algorithm>
#include <cstring>

namespace brook::rt {
namespace {

/// A block's values stay in the first two levels of cache, and its streams are read in bursts that
/// are short enough to overlap.
constexpr std::int64_t bytesInBlock = 32 << 10, shortestBlock = 256, longestBlock = 1024;
constexpr std::size_t cacheLine = 64;

} // namespace

CpuChain::CpuChain(std::span<const abi::KernelInfo *const> kernels, const Chain &chain)
    : chain(chain), lastPrivateSize(kernels.back()->privateSize) {
  for (const abi::KernelInfo *kernel : kernels)
    stages.emplace_back(*kernel, std::vector<View>(kernel->slotCount),
                        std::vector<std::uint64_t>(kernel->argumentSize / 8),
                        std::vector<Home>(kernel->parameterCount));
}

void CpuChain::bindStage(unsigned number, const BoundCall &fused) {
  Stage &stage = stages[number];
  const std::span arguments = std::as_writable_bytes(std::span(stage.arguments));
  stage.redirects.clear();
  stage.carries.clear();
  for (unsigned index = 0; index < stage.kernel.parameterCount; ++index) {
    const abi::Parameter &parameter = stage.kernel.parameters[index];
    const Chain::Operand &operand = chain[{number, index}];
    const auto homeOf = [&](unsigned own) {
      return Home{&fused.views[fused.kernel->parameters[own].slot]};
    };
    if (const std::size_t size = sizeInArguments(parameter))
      std::memcpy(&arguments[parameter.offset],
                  &fused.arguments[fused.kernel->parameters[*operand.given].offset], size);
    if (parameter.role == abi::Role::Constant || parameter.role == abi::Role::Reduce)
      continue;

    std::optional<Home> source;
    if (operand.given)
      source = homeOf(*operand.given);
    else if (operand.producer)
      source = stages[operand.producer->call].homes[operand.producer->parameter];
    Home &home = stage.homes[index];
    if (parameter.role != abi::Role::Output)
      home = *source;
    else if (operand.stored)
      home = homeOf(*operand.stored);
    else
      home = {nullptr, std::exchange(blockBytes, blockBytes + parameter.type->size)};

    if (parameter.keepsOldValue) {
      stage.carries.push_back({source, home, parameter.type->size});
      isDense &= !source || !source->view || isContiguous(*source->view, fused.shape);
    }
    if (!home.view)
      stage.redirects.push_back({parameter.slot, home.offset});
    stage.views[parameter.slot] = home.view ? *home.view : packedView(nullptr, fused.shape);
  }
  stage.call = fused;
  stage.call.kernel = &stage.kernel;
  stage.call.views = stage.views;
  stage.call.arguments = arguments;
  isDense &= stage.footprint.emplace(stage.call).isDense;
}

const BoundCall &CpuChain::bind(const BoundCall &fused) {
  blockBytes = 0;
  isDense = true;
  Stage &last = stages.back();
  last.kernel.privateSize = lastPrivateSize;
  std::size_t frame = 0;
  for (unsigned number = 0; number < stages.size(); ++number) {
    bindStage(number, fused);
    frame = std::max(frame, frameBytes(*stages[number].footprint));
  }
  // The last call's threads and stacks serve them all.
  last.kernel.privateSize = frame;
  last.kernel.cost = fused.kernel->cost;
  last.kernel.flags &= ~abi::OperandIsInput;
  last.call.producers = this;
  return last.call;
}

/// It is too large for a stack, and is kept so that a launch does not allocate.
struct CpuPipeline::Workspace {
  struct alignas(cacheLine) Line {
    std::array<char, cacheLine> bytes;
  };

  std::deque<std::optional<CpuWalker>> walkers;
  std::vector<Line> block;
};

CpuPipeline::CpuPipeline(const Footprint &footprint)
    : walker(footprint), footprint(footprint), chain(footprint.call.producers) {
  if (!chain)
    return;
  workspace = &PerThread<Workspace>::get();
  for (std::size_t number = 0; number + 1 < chain->stages.size(); ++number) {
    if (number == workspace->walkers.size())
      workspace->walkers.emplace_back();
    workspace->walkers[number].emplace(*chain->stages[number].footprint);
  }
  const std::int64_t fitting = bytesInBlock / std::max<std::int64_t>(chain->blockBytes, 1);
  blockLength = std::clamp(fitting, shortestBlock, longestBlock) / cacheLine * cacheLine;
  const std::size_t lines = blockLength * chain->blockBytes / cacheLine;
  workspace->block.resize(std::max(workspace->block.size(), lines));
  block = reinterpret_cast<char *>(workspace->block.data());
}

void CpuPipeline::startBlock(const CpuChain::Stage &stage, CpuWalker &own, std::int64_t first,
                             std::int64_t count) const {
  for (const auto [slot, offset] : stage.redirects)
    own.redirect(slot, block + offset * blockLength);
  for (const CpuChain::Carry &carry : stage.carries) {
    const auto addressOf = [&](const CpuChain::Home &home) {
      if (!home.view)
        return block + home.offset * blockLength;
      return static_cast<char *>(home.view->memory) + home.view->offset +
             offsetOf(*home.view, positionOf(first, footprint.extent)) * carry.size;
    };
    if (!carry.from)
      std::memset(addressOf(carry.to), 0, count * carry.size);
    else if (addressOf(*carry.from) != addressOf(carry.to))
      std::memcpy(addressOf(carry.to), addressOf(*carry.from), count * carry.size);
  }
}

void CpuPipeline::walk(std::int64_t first, std::int64_t count, unsigned operandSize) {
  if (!chain)
    return walker.walk(first, count, operandSize);
  const std::int64_t width = chain->isDense ? footprint.count : footprint.extent[0];
  for (const std::int64_t end = first + count; first < end;) {
    const std::int64_t length = std::min({end - first, blockLength, width - first % width});
    for (std::size_t number = 0; number + 1 < chain->stages.size(); ++number) {
      CpuWalker &producer = *workspace->walkers[number];
      startBlock(chain->stages[number], producer, first, length);
      producer.walk(first, length);
    }
    startBlock(chain->stages.back(), walker, first, length);
    walker.walk(first, length, operandSize);
    first += length;
  }
}

} // namespace brook::rt
