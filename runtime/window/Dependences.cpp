#include "window/Dependences.h"

#include "Support/FusionRules.h"
#include "launch/Footprint.h"

#include <algorithm>

namespace brook::rt {
namespace {

using abi::Parameter;
using abi::Role;
using Argument = Chain::Argument;
namespace fusion = brookc::fusion;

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

} // namespace

Dependences::Dependences(const Sequence &sequence)
    : sequence(sequence), count(sequence.calls.size()), arguments(count), deadCalls(count),
      readers(sequence.uses.size()) {
  for (unsigned call = count; call-- > 0;) {
    for (unsigned parameter = 0; parameter < kernelOf(call).parameterCount; ++parameter)
      if (use({call, parameter}).stream != Sequence::Use::none)
        arguments[call].push_back({call, parameter});
    for (const Argument argument : arguments[call])
      if (isWritten(parameterOf(argument)))
        readers[indexOf(argument)] = findReaders(argument);
    deadCalls[call] = sequence.calls[call].isEvaluated && !isReadBy(call, outside);
  }
}

/// Follows the stream until the result is overwritten or discarded.
Dependences::Readers Dependences::findReaders(Argument result) const {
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
      if (isRead(parameter) && !isDead(call))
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

bool Dependences::isReadBy(unsigned call, unsigned reader) const {
  return std::ranges::any_of(arguments[call], [&](Argument argument) {
    const unsigned first = readers[indexOf(argument)].first;
    return first != 0 && first <= reader;
  });
}

bool Dependences::isVisible(unsigned call) const {
  return std::ranges::any_of(arguments[call], [&](Argument argument) {
    return readers[indexOf(argument)].last == outside;
  });
}

bool Dependences::updatesInPlace(unsigned call) const {
  for (const Argument output : arguments[call])
    for (const Argument input : arguments[call])
      if (isWritten(parameterOf(output)) && !isWritten(parameterOf(input)) &&
          use(input).stream == use(output).stream)
        return true;
  return false;
}

std::optional<unsigned> Dependences::reachOf(Argument argument) const {
  const Parameter &parameter = parameterOf(argument);
  if (parameter.reach < 0 || parameter.rank != sequence.calls[argument.call].rank)
    return std::nullopt;
  return parameter.reach;
}

/// The latest call from `first` on that writes the stream before `argument` has it.
std::optional<Argument> Dependences::producerOf(Argument argument, unsigned first) const {
  for (unsigned call = argument.call; call-- > first;)
    for (const Argument earlier : arguments[call])
      if (isWritten(parameterOf(earlier)) && use(earlier).stream == use(argument).stream)
        return earlier;
  return std::nullopt;
}

std::optional<Argument> Dependences::operandOf(unsigned reduction, unsigned first) const {
  for (const Argument argument : arguments[reduction])
    if (parameterOf(argument).role == Role::Input)
      return producerOf(argument, first);
  return std::nullopt;
}

bool Dependences::overwritesUnread(Argument earlier, Argument later) const {
  return isWritten(parameterOf(earlier)) && !isRead(parameterOf(later)) && !isHinted(later.call) &&
         !isReadBy(earlier.call, later.call);
}

std::optional<unsigned> Dependences::unreadBefore(unsigned call, unsigned first) const {
  for (const Argument later : arguments[call])
    if (const auto earlier = producerOf(later, first); earlier && overwritesUnread(*earlier, later))
      return earlier->call;
  return std::nullopt;
}

std::string Dependences::obstacleBetween(Argument earlier, Argument later, bool overlaps) const {
  const Parameter &parameter = parameterOf(later);
  const char *obstacle = fusion::obstacleIn(
      {useOf(parameterOf(earlier)),
       overlaps && reachOf(later) ? fusion::Use::GatheredNearby : useOf(parameter),
       areSameElements(earlier, later), typeOf(earlier) == typeOf(later),
       roundsWhenStored(*typeOf(earlier)), use(later).isWhole});
  // A program that repeats a call to time it must not find that only the last one ran.
  if (!obstacle && overwritesUnread(earlier, later))
    obstacle = "holds a result that nothing has read";
  return obstacle ? concat(describe(parameter), " of ", nameOf(later.call), " ", obstacle) : "";
}

std::string Dependences::obstacleToJoining(unsigned first, unsigned call, bool overlaps) const {
  const Sequence::Entry &head = sequence.calls[first], &next = sequence.calls[call];
  for (const unsigned member : {call, first})
    if (const char *obstacle = kernelOf(member).obstacleToFusion)
      return concat(nameOf(member), " ", obstacle);
  if (isReduction(call - 1))
    return nameOf(call - 1) + " is a reduction, which must finish first";
  if (isDead(first) || isDead(call))
    return "a call between them was no longer needed";
  if (isHinted(first) ? next.hint != Hint::Later : isHinted(call))
    return "brookc planned a launch that starts or ends between them";
  // It waited only for a batch. Alone, it keeps its own schedule, and its loops stay counted.
  for (const unsigned member : {call, first})
    if (!isHinted(member) && kernelOf(member).cost > fusion::longKernel)
      return nameOf(member) + " is long, and so runs alone";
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
  if (isReduction(call) && !operandOf(call, first))
    return nameOf(call) + " reduces another stream";
  unsigned cost = 0;
  for (unsigned member = first; isReduction(call) && member < call; ++member)
    cost += kernelOf(member).cost;
  if (cost > fusion::longKernel)
    return concat(nameOf(call), " ", fusion::tooLongToReduce);
  return {};
}

/// Whether a launch that completes the calls before `end` must store this Output.
bool Dependences::isStored(Argument output, unsigned end) const {
  // A call runs even if nothing reads its results, unless brookc has found them dead.
  return readers[indexOf(output)].last >= end ||
         (!isHinted(output.call) && !isReadBy(output.call, outside));
}

Chain Dependences::link(unsigned first, unsigned end, unsigned deferred,
                        std::optional<Overlap> overlap) const {
  Chain chain{.overlap = overlap};
  const auto addParameter = [&](Argument argument) {
    chain.parameters.push_back({argument.call - first, argument.parameter});
    return unsigned(chain.parameters.size() - 1);
  };
  std::vector<std::pair<Argument, unsigned>> loads;
  const auto load = [&](Argument argument) {
    for (const auto &[earlier, parameter] : loads)
      if (areSameElements(earlier, argument) && typeOf(earlier) == typeOf(argument) &&
          useOf(parameterOf(earlier)) != fusion::Use::Gathered && isStreamed(parameterOf(argument)))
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
      else if (isRead(parameter) && (!use(argument).isZero || producerOf(argument, 0)))
        operands[index].given = load(argument);
      if (parameter.role == Role::Output && call < deferred && isStored(argument, deferred))
        operands[index].stored = addParameter(argument);
    }
  }
  return chain;
}

} // namespace brook::rt
