#include "launch/CpuPrivateCopy.h"

#include "core/Tier.h"

#include <atomic>
#include <bit>

namespace brook::rt {
namespace {

using abi::Accumulation;
using Word = std::uint32_t;

/// Words that stay in a core's own cache.
constexpr std::int64_t largestCopy = 1 << 16;

Word combine(const abi::Parameter &scatter, Word a, Word b) {
  const abi::Scalar scalar = scatter.type->fields[0].scalar;
  const bool isLess =
      scalar == abi::Scalar::UInt ? a < b : static_cast<int>(a) < static_cast<int>(b);
  switch (scatter.accumulation) {
  case Accumulation::Min:
    return isLess ? a : b;
  case Accumulation::Max:
    return isLess ? b : a;
  case Accumulation::And:
    return a & b;
  case Accumulation::Or:
    return a | b;
  case Accumulation::Xor:
    return a ^ b;
  default:
    return scalar == abi::Scalar::Float
               ? std::bit_cast<Word>(std::bit_cast<float>(a) + std::bit_cast<float>(b))
               : a + b;
  }
}

} // namespace

bool CpuPrivateCopy::pays(const Footprint &footprint, const abi::Parameter &scatter,
                          std::int64_t elements) {
  if (!isAccumulated(scatter) || tier() == Tier::Off)
    return false;
  const std::int64_t span = spanOf(footprint.call.views[scatter.slot]);
  const bool isShared = elements < footprint.count && (elements >= span || footprint.isLong());
  return span <= largestCopy && (isShared || tier() == Tier::Eager);
}

CpuPrivateCopy::CpuPrivateCopy(const Footprint &footprint, const abi::Parameter &scatter)
    : scatter(scatter), view(footprint.call.views[scatter.slot]),
      words(spanOf(view), scatter.identity) {}

void CpuPrivateCopy::merge() const {
  Word *targets = reinterpret_cast<Word *>(static_cast<char *>(view.memory) + view.offset);
  for (std::size_t i = 0; i < words.size(); ++i) {
    if (words[i] == scatter.identity)
      continue;
    const std::atomic_ref target(targets[i]);
    Word old = target.load(std::memory_order_relaxed);
    while (!target.compare_exchange_weak(old, combine(scatter, old, words[i]),
                                         std::memory_order_relaxed))
      ;
  }
}

} // namespace brook::rt
