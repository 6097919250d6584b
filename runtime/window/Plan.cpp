#include "window/Plan.h"

#include "Support/FusionRules.h"
#include "core/Tier.h"
#include "launch/Footprint.h"

#include <algorithm>
#include <bit>
#include <map>

namespace brook::rt {
namespace {

using Argument = Chain::Argument;
using brookc::fusion::mostCalls;

/// Each stream of a launch takes registers for its address and for a thread's elements. With
/// overlapping tiles, a thread has many of those.
constexpr unsigned mostStreams = 24, mostOverlappedStreams = 6;
/// What a stream costs, beside one that is only streamed: in overlapping tiles, with the halo and
/// the barriers; and as a stencil's in a reduction, whose threads share no rows.
constexpr double costOfOverlap = 1.5, costOfReducedStencil = 3;

class Partitioner : Dependences {
public:
  Partitioner(const Sequence &sequence, const DeviceInfo &device)
      : Dependences(sequence), device(device) {}

  std::vector<Partition> run() {
    for (unsigned first = 0; first < count; first = partitions.back().end)
      partitions.push_back(partitionFrom(first));
    // No other program checks such a kernel, as the plain one does a variant on an untested driver.
    const bool mayGain = device.isGpu || (device.api != Api::Cpu && tier() == Tier::Eager);
    if (mayGain && device.isTested && device.maxGroupSize >= Overlap::threads)
      for (std::size_t index = 0; index < partitions.size(); ++index)
        mergeThroughGathers(index);
    return std::move(partitions);
  }

private:
  unsigned streamsOf(const Chain &chain, unsigned first) const {
    return std::ranges::count_if(chain.parameters, [&](Argument argument) {
      const abi::Parameter &parameter = parameterOf({first + argument.call, argument.parameter});
      return isStreamed(parameter) || isIndexed(parameter);
    });
  }
  unsigned streamsOf(unsigned first, unsigned end) const {
    return streamsOf(link(first, end, end), first);
  }

  /// Where the fewest streams are moved for each call. In a loop, that is the end of a round.
  unsigned cheapestCut(unsigned first, unsigned last) const {
    unsigned best = first + 1;
    double least = INT_MAX;
    for (unsigned end = first + 1; end <= last; ++end) {
      const double streams = streamsOf(first, end), each = streams / (end - first);
      if (streams <= mostStreams && each <= least)
        std::tie(best, least) = std::pair(end, each);
    }
    return best;
  }

  /// The host waits for a reduction before it can drop the temporaries that fed it. So they are not
  /// stored, and the calls that make them stay, until it is known whether that was right.
  unsigned firstDeferred(unsigned first, unsigned end) const {
    if (end != count || !sequence.endsInResult || isHinted(first))
      return end;
    unsigned deferred = end - 1;
    bool savesStores = false;
    for (; deferred > first; --deferred) {
      const unsigned call = deferred - 1;
      if (!sequence.calls[call].mayDefer || sequence.calls[call].isEvaluated ||
          !isReadBy(call, end - 1) || updatesInPlace(call))
        break;
      savesStores |= isVisible(call);
    }
    return savesStores ? deferred : end;
  }

  Partition partitionFrom(unsigned first) const {
    unsigned end = first + 1;
    std::string obstacle;
    for (; end < count && end - first <= mostCalls; ++end)
      if (obstacle = obstacleToJoining(first, end); !obstacle.empty())
        break;
    const bool isTooLong = end - first > mostCalls;
    if (isTooLong || (end - first > 1 && !isHinted(first) && streamsOf(first, end) > mostStreams)) {
      end = cheapestCut(first, end - isTooLong);
      obstacle = concat("one launch stands for at most ", mostCalls, " calls and ", mostStreams,
                        " streams");
    } else if (const auto unread = end < count ? unreadBefore(end, first) : std::nullopt;
               unread && !isHinted(first) &&
               streamsOf(first, *unread + 1) < streamsOf(first, end)) {
      end = *unread + 1; // In a loop, that is the end of a round.
    }
    const unsigned deferred = firstDeferred(first, end);
    return {first,
            end,
            deferred,
            isDead(first),
            end - first > 1 ? link(first, end, deferred) : Chain(),
            std::move(obstacle)};
  }

  /// Nothing if the calls cannot run over overlapping tiles, nor any more of them.
  std::optional<Overlap> overlapOf(unsigned first, unsigned end) const {
    Overlap overlap{.rank = sequence.calls[first].rank};
    std::map<const Type *, unsigned> tiles;
    for (unsigned call = first; call < end; ++call) {
      if (!sequence.calls[call].mayOverlap || isReduction(call) || isHinted(call) ||
          kernelOf(call).cost > Overlap::dearestKernel || kernelOf(call).privateSize != 0 ||
          (call > first && !obstacleToJoining(first, call, /*overlaps=*/true).empty()))
        return std::nullopt;
      unsigned furthest = 0;
      std::map<const Type *, unsigned> own;
      for (const Argument argument : argumentsOf(call)) {
        const std::optional<unsigned> reach = reachOf(argument);
        if (reach || isStreamed(parameterOf(argument)))
          overlap.widest = std::max(overlap.widest, typeOf(argument)->size);
        if (reach)
          tiles[typeOf(argument)] = std::max(tiles[typeOf(argument)], ++own[typeOf(argument)]);
        furthest = std::max(furthest, reach.value_or(0));
      }
      overlap.halo += furthest;
    }
    std::size_t bytes = 0;
    for (const auto &[type, number] : tiles)
      bytes += number * std::max(std::bit_ceil(type->size), 4U) * overlap.cellsInTile();
    const bool fits = end - first <= mostCalls && bytes <= device.sharedMemory;
    return fits && overlap.isWorthwhile() ? std::optional(overlap) : std::nullopt;
  }

  double costOf(const Partition &part) const {
    double cost = streamsOf(link(part.first, part.end, part.deferred), part.first);
    for (unsigned call = part.first; call < part.end && isReduction(part.end - 1); ++call)
      for (const Argument argument : argumentsOf(call))
        cost += reachOf(argument) > 0U ? costOfReducedStencil - 1 : 0;
    return cost;
  }

  /// The calls from `first` to the end of `last` over overlapping tiles. If `last` ends in a
  /// reduction, that is left out, as tiles would group its operands differently.
  std::optional<Partition> overlapThrough(unsigned first, const Partition &last) const {
    const unsigned end = last.end - isReduction(last.end - 1);
    const std::optional<Overlap> overlap = overlapOf(first, end);
    if (!overlap || end == last.first || (end < last.end && !obstacleToJoining(first, end).empty()))
      return std::nullopt;
    const unsigned deferred = std::min(firstDeferred(first, last.end), end);
    Partition part{first, end, deferred, false, link(first, end, deferred, overlap), last.obstacle};
    if (end == last.end)
      return part;
    part.obstacle = "a reduction cannot run over overlapping tiles";
    if (const Argument operand = operandOf(end, first).value(); operand.call >= deferred) {
      part.scratch = part.chain.calls[operand.call - first][operand.parameter].stored =
          part.chain.parameters.size();
      part.chain.parameters.push_back({operand.call - first, operand.parameter});
    }
    return part;
  }

  /// Joins a partition with as many of the next as saves enough of their loads and stores.
  void mergeThroughGathers(std::size_t index) {
    const unsigned first = partitions[index].first;
    double apart = costOf(partitions[index]);
    std::optional<Partition> best;
    for (const Partition &next : std::span(partitions).subspan(index + 1)) {
      std::optional<Partition> merged = overlapThrough(first, next);
      if (!merged)
        break;
      apart += costOf(next);
      const unsigned streams = streamsOf(merged->chain, first), reduced = next.end - merged->end;
      if (streams <= mostOverlappedStreams && streams * costOfOverlap + reduced <= apart)
        best = std::move(merged);
    }
    if (!best)
      return;
    const auto next = partitions.begin() + index + 1;
    const auto rest = partitions.erase(
        next, std::ranges::upper_bound(next, partitions.end(), best->end, {}, &Partition::end));
    if (rest != partitions.end() && rest->first < best->end)
      *rest = {best->end, rest->end, rest->end, false, {}, rest->obstacle};
    partitions[index] = std::move(*best);
  }

  const DeviceInfo &device;
  std::vector<Partition> partitions;
};

} // namespace

std::vector<Partition> partition(const Sequence &sequence, const DeviceInfo &device) {
  return Partitioner(sequence, device).run();
}

} // namespace brook::rt
