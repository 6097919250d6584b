#include "window/Plan.h"

#include "Support/FusionRules.h"
#include "core/Tier.h"
#include "launch/Footprint.h"

#include <algorithm>
#include <bit>
#include <climits>
#include <map>

namespace brook::rt {
namespace {

using abi::Parameter;
using abi::Role;
using Argument = Chain::Argument;
using Use = Sequence::Use;
using brookc::schedule::Overlap;
namespace fusion = brookc::fusion;

/// Each stream of a launch takes registers for its address and for a thread's elements.
constexpr unsigned mostStreams = 24;
/// With overlapping tiles, a thread holds many elements of each.
constexpr unsigned mostOverlappedStreams = 6;
/// What a stream costs there, with the halo and the barriers, beside one that is only streamed.
constexpr double costOfOverlap = 1.5;
/// Stands for the program, among the readers of a result.
constexpr unsigned outside = UINT_MAX;

fusion::Use useOf(const Parameter &parameter) {
  return parameter.role == Role::Input    ? fusion::Use::Streamed
         : parameter.role == Role::Gather ? fusion::Use::Gathered
         : parameter.role == Role::Reduce ? fusion::Use::Reduced
                                          : fusion::Use::Written;
}

bool roundsWhenStored(const Type &type) {
  return std::ranges::any_of(type.fields, [](const abi::Field &field) {
    return field.scalar == abi::Scalar::Fixed || field.scalar == abi::Scalar::ShortFixed;
  });
}

class Partitioner {
public:
  explicit Partitioner(const Sequence &sequence)
      : sequence(sequence), count(sequence.calls.size()), arguments(count), isDead(count),
        readers(sequence.uses.size()) {
    for (unsigned call = count; call-- > 0;) {
      for (unsigned parameter = 0; parameter < kernelOf(call).parameterCount; ++parameter)
        if (use({call, parameter}).stream != Use::none)
          arguments[call].push_back({call, parameter});
      for (const Argument argument : arguments[call])
        if (isWritten(parameterOf(argument)))
          readers[indexOf(argument)] = findReaders(argument);
      isDead[call] = sequence.calls[call].isEvaluated && !isReadBy(call, outside);
    }
  }

  std::vector<Partition> run(const DeviceInfo &device) const {
    std::vector<Partition> partitions;
    for (unsigned first = 0; first < count; first = partitions.back().end)
      partitions.push_back(partitionFrom(first));
    // No other program checks this one, as the plain one does a variant on an untested driver.
    const bool mayGain = device.isGpu || (device.api != Api::Cpu && tier() == Tier::Eager);
    if (mayGain && device.isTested && device.maxGroupSize >= Overlap::threads)
      for (std::size_t index = 0; index < partitions.size(); ++index)
        mergeThroughGathers(partitions, index, device);
    return partitions;
  }

private:
  /// The first and the last call to read a result. Both are 0 if none does.
  struct Readers {
    unsigned first = 0, last = 0;

    void add(unsigned call) {
      first = first ? first : call;
      last = call;
    }
  };

  const abi::KernelInfo &kernelOf(unsigned call) const { return *sequence.calls[call].kernel; }
  std::string nameOf(unsigned call) const { return concat("'", kernelOf(call).name, "'"); }
  bool isReduction(unsigned call) const { return Call{kernelOf(call)}.find(Role::Reduce); }
  bool isHinted(unsigned call) const { return sequence.calls[call].hint != Hint::None; }

  unsigned indexOf(Argument argument) const {
    return sequence.calls[argument.call].firstUse + argument.parameter;
  }
  const Use &use(Argument argument) const { return sequence.uses[indexOf(argument)]; }
  const Parameter &parameterOf(Argument argument) const {
    return kernelOf(argument.call).parameters[argument.parameter];
  }
  const Type *typeOf(Argument argument) const {
    return sequence.calls[argument.call].signature->types[argument.parameter];
  }
  bool areSameElements(Argument a, Argument b) const {
    return use(a).stream == use(b).stream && use(a).view == use(b).view;
  }

  /// Follows the stream until the result is overwritten or discarded.
  Readers findReaders(Argument result) const {
    Readers found;
    for (unsigned call = result.call; call < count; ++call) {
      bool ends = false;
      for (const Argument other : arguments[call]) {
        if (use(other).stream != use(result).stream)
          continue;
        ends |= use(other).isDiscarded;
        if (call == result.call)
          continue;
        const Parameter &parameter = parameterOf(other);
        if (isRead(parameter) && !isDead[call])
          found.add(call);
        ends |= isWritten(parameter) && parameter.role != Role::Scatter &&
                (use(other).isWhole || areSameElements(other, result));
      }
      if (ends)
        return found;
    }
    if (!use(result).isDropped)
      found.add(outside);
    return found;
  }

  /// Whether any result of `call` has a reader, up to `reader`.
  bool isReadBy(unsigned call, unsigned reader) const {
    return std::ranges::any_of(arguments[call], [&](Argument argument) {
      const unsigned first = readers[indexOf(argument)].first;
      return first != 0 && first <= reader;
    });
  }

  /// The latest call from `first` on that writes the stream before `argument` has it.
  std::optional<Argument> producerOf(Argument argument, unsigned first) const {
    for (unsigned call = argument.call; call-- > first;)
      for (const Argument earlier : arguments[call])
        if (isWritten(parameterOf(earlier)) && use(earlier).stream == use(argument).stream)
          return earlier;
    return std::nullopt;
  }

  /// Of a gather that could come from a tile.
  std::optional<unsigned> reachOf(Argument argument) const {
    const Parameter &parameter = parameterOf(argument);
    if (parameter.reach < 0 || parameter.rank != sequence.calls[argument.call].rank)
      return std::nullopt;
    return parameter.reach;
  }

  std::string obstacleBetween(Argument earlier, Argument later, bool overlaps) const {
    const Parameter &parameter = parameterOf(later);
    const char *obstacle = fusion::obstacleIn(
        {useOf(parameterOf(earlier)),
         overlaps && reachOf(later) ? fusion::Use::GatheredNearby : useOf(parameter),
         areSameElements(earlier, later), typeOf(earlier) == typeOf(later),
         roundsWhenStored(*typeOf(earlier))});
    // A program that repeats a call to time it must not find that only the last one ran.
    if (!obstacle && isWritten(parameterOf(earlier)) && !isRead(parameter) &&
        !isHinted(later.call) && !isReadBy(earlier.call, later.call))
      obstacle = "holds a result that nothing has read";
    return obstacle ? concat(describe(parameter), " of ", nameOf(later.call), " ", obstacle) : "";
  }

  /// Why `call` cannot run in one launch with the calls from `first` up to it. Empty if it can.
  std::string obstacleToJoining(unsigned first, unsigned call, bool overlaps = false) const {
    const Sequence::Entry &head = sequence.calls[first], &next = sequence.calls[call];
    for (const unsigned member : {call, first})
      if (const char *obstacle = kernelOf(member).obstacleToFusion)
        return concat(nameOf(member), " ", obstacle);
    if (isReduction(call - 1))
      return nameOf(call - 1) + " is a reduction, which must finish first";
    if (isDead[first] || isDead[call])
      return "a call between them was no longer needed";
    if (isHinted(first) ? next.hint != Hint::Later : isHinted(call))
      return "brookc planned a launch that starts or ends between them";
    if (head.shape != next.shape)
      return "they run over different shapes";
    if ((head.kernel->flags ^ next.kernel->flags) & abi::Contracts)
      return "they were translated with different settings of -ffp-contract";
    for (unsigned member = first; member < call; ++member)
      for (const Argument earlier : arguments[member])
        for (const Argument later : arguments[call])
          if (use(earlier).stream == use(later).stream)
            if (std::string obstacle = obstacleBetween(earlier, later, overlaps); !obstacle.empty())
              return obstacle;
    if (isReduction(call) && std::ranges::none_of(arguments[call], [&](Argument argument) {
          return parameterOf(argument).role == Role::Input && producerOf(argument, first);
        }))
      return nameOf(call) + " reduces another stream";
    return {};
  }

  /// Whether a launch that completes the calls before `end` must store this Output.
  bool isStored(Argument output, unsigned end) const {
    // A call runs even if nothing reads its results, unless brookc has found them dead.
    return readers[indexOf(output)].last >= end ||
           (!isHinted(output.call) && !isReadBy(output.call, outside));
  }

  bool isStillZero(Argument output) const { return use(output).isZero && !producerOf(output, 0); }

  Chain link(unsigned first, unsigned end, unsigned deferred,
             std::optional<Overlap> overlap = std::nullopt) const {
    Chain chain{.overlap = overlap};
    const auto addParameter = [&](Argument argument) {
      chain.parameters.push_back({argument.call - first, argument.parameter});
      return unsigned(chain.parameters.size() - 1);
    };
    std::vector<std::pair<Argument, unsigned>> loads;
    const auto load = [&](Argument argument) {
      for (const auto &[earlier, parameter] : loads)
        if (areSameElements(earlier, argument) && typeOf(earlier) == typeOf(argument) &&
            useOf(parameterOf(earlier)) != fusion::Use::Gathered &&
            isStreamed(parameterOf(argument)))
          return parameter;
      return loads.emplace_back(argument, addParameter(argument)).second;
    };

    for (unsigned call = first; call < end; ++call) {
      auto &operands = chain.calls.emplace_back(kernelOf(call).parameterCount);
      for (unsigned index = 0; index < operands.size(); ++index) {
        const Argument argument{call, index};
        const Parameter &parameter = parameterOf(argument);
        operands[index].reach = overlap ? reachOf(argument) : std::nullopt;
        if (!isStreamed(parameter) && !operands[index].reach)
          operands[index].given = addParameter(argument);
        else if (const auto producer = producerOf(argument, first); producer && isRead(parameter))
          operands[index].producer = {producer->call - first, producer->parameter};
        else if (isRead(parameter) && !isStillZero(argument))
          operands[index].given = load(argument);
        if (parameter.role == Role::Output && call < deferred && isStored(argument, deferred))
          operands[index].stored = addParameter(argument);
      }
    }
    return chain;
  }

  unsigned streamsOf(unsigned first, unsigned end,
                     std::optional<Overlap> overlap = std::nullopt) const {
    return std::ranges::count_if(link(first, end, end, overlap).parameters, [&](Argument argument) {
      return kernelOf(first + argument.call).parameters[argument.parameter].role != Role::Constant;
    });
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

  bool updatesInPlace(unsigned call) const {
    for (const Argument output : arguments[call])
      for (const Argument input : arguments[call])
        if (isWritten(parameterOf(output)) && !isWritten(parameterOf(input)) &&
            use(input).stream == use(output).stream)
          return true;
    return false;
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
      for (const Argument argument : arguments[call])
        savesStores |= readers[indexOf(argument)].last == outside;
    }
    return savesStores ? deferred : end;
  }

  Partition partitionFrom(unsigned first) const {
    unsigned end = first + 1;
    std::string obstacle;
    for (; end < count && end - first <= fusion::mostCalls; ++end)
      if (obstacle = obstacleToJoining(first, end); !obstacle.empty())
        break;
    const bool isTooLong = end - first > fusion::mostCalls;
    if (isTooLong || (end - first > 1 && !isHinted(first) && streamsOf(first, end) > mostStreams)) {
      end = cheapestCut(first, end - isTooLong);
      obstacle = concat("one launch stands for at most ", fusion::mostCalls, " calls and ",
                        mostStreams, " streams");
    }
    const unsigned deferred = firstDeferred(first, end);
    return {first,
            end,
            deferred,
            isDead[first],
            end - first > 1 ? link(first, end, deferred) : Chain(),
            std::move(obstacle)};
  }

  /// Nothing if the calls cannot run over overlapping tiles, nor any more of them.
  std::optional<Overlap> overlapOf(unsigned first, unsigned end, const DeviceInfo &device) const {
    Overlap overlap{.rank = sequence.calls[first].rank};
    std::map<const Type *, unsigned> tiles;
    for (unsigned call = first; call < end; ++call) {
      if (!sequence.calls[call].mayOverlap || isReduction(call) || isHinted(call) ||
          kernelOf(call).cost > Overlap::dearestKernel || kernelOf(call).privateSize != 0 ||
          (call > first && !obstacleToJoining(first, call, /*overlaps=*/true).empty()))
        return std::nullopt;
      unsigned furthest = 0;
      std::map<const Type *, unsigned> own;
      for (const Argument argument : arguments[call]) {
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
    const bool fits = end - first <= fusion::mostCalls && bytes <= device.sharedMemory;
    return fits && overlap.isWorthwhile() ? std::optional(overlap) : std::nullopt;
  }

  /// Joins a partition with as many of the next as saves enough of their loads and stores.
  void mergeThroughGathers(std::vector<Partition> &partitions, std::size_t index,
                           const DeviceInfo &device) const {
    const unsigned first = partitions[index].first;
    unsigned apart = streamsOf(first, partitions[index].end);
    std::optional<std::pair<std::size_t, Overlap>> best;
    for (std::size_t last = index + 1; last < partitions.size(); ++last) {
      const Partition &next = partitions[last];
      const std::optional<Overlap> overlap = overlapOf(first, next.end, device);
      if (!overlap)
        break;
      apart += streamsOf(next.first, next.end);
      const unsigned together = streamsOf(first, next.end, overlap);
      if (together <= mostOverlappedStreams && together * costOfOverlap <= apart)
        best = {last, *overlap};
    }
    if (!best)
      return;
    Partition &merged = partitions[best->first];
    merged.first = first;
    merged.chain = link(first, merged.end, merged.end, best->second);
    partitions.erase(partitions.begin() + index, partitions.begin() + best->first);
  }

  const Sequence &sequence;
  const unsigned count;
  std::vector<std::vector<Argument>> arguments; ///< Of each call, those that are streams.
  std::vector<bool> isDead;                     ///< For each call.
  std::vector<Readers> readers;                 ///< For each use that is written.
};

} // namespace

std::vector<Partition> partition(const Sequence &sequence, const DeviceInfo &device) {
  return Partitioner(sequence).run(device);
}

} // namespace brook::rt
