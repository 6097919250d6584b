// How the calls of a sequence depend on each other: who reads each result, which calls may share a
// launch, and what such a launch must load and store. Calls are known by their places.
#pragma once

#include "Schedule/Chain.h"
#include "window/Sequence.h"

#include <climits>

namespace brook::rt {

using brookc::schedule::Chain;
using brookc::schedule::Overlap;

class Dependences {
public:
  using Argument = Chain::Argument;

  explicit Dependences(const Sequence &sequence);

  const Sequence &sequence;
  const unsigned count;

  const abi::KernelInfo &kernelOf(unsigned call) const { return *sequence.calls[call].kernel; }
  bool isReduction(unsigned call) const { return Call{kernelOf(call)}.find(abi::Role::Reduce); }
  bool isHinted(unsigned call) const { return sequence.calls[call].hint != Hint::None; }
  /// Whether it has been evaluated, and nothing wants its results.
  bool isDead(unsigned call) const { return deadCalls[call]; }
  /// Whether a call up to `reader` reads any of its results.
  bool isReadBy(unsigned call, unsigned reader) const;
  /// Whether the program could still look at any of them.
  bool isVisible(unsigned call) const;
  bool updatesInPlace(unsigned call) const;

  /// Those that are streams.
  std::span<const Argument> argumentsOf(unsigned call) const { return arguments[call]; }
  const abi::Parameter &parameterOf(Argument argument) const {
    return kernelOf(argument.call).parameters[argument.parameter];
  }
  const Type *typeOf(Argument argument) const {
    return sequence.calls[argument.call].signature->types[argument.parameter];
  }
  /// Of a gather that could come from a tile.
  std::optional<unsigned> reachOf(Argument argument) const;
  /// The Output, of the calls from `first` on, whose value a reduction folds.
  std::optional<Argument> operandOf(unsigned reduction, unsigned first) const;

  /// The call, from `first` on, whose result `call` overwrites before anything has read it.
  std::optional<unsigned> unreadBefore(unsigned call, unsigned first) const;
  /// Why `call` cannot run in one launch with the calls from `first` up to it. Empty if it can.
  std::string obstacleToJoining(unsigned first, unsigned call, bool overlaps = false) const;
  /// The calls from `first` to `end` as one launch, which completes those before `deferred`.
  Chain link(unsigned first, unsigned end, unsigned deferred,
             std::optional<Overlap> overlap = std::nullopt) const;

private:
  /// Stands for the program, among the readers of a result.
  static constexpr unsigned outside = UINT_MAX;

  /// The first and the last call to read a result. Both are 0 if none does.
  struct Readers {
    unsigned first = 0, last = 0;

    void add(unsigned call) {
      first = first ? first : call;
      last = call;
    }
  };

  std::string nameOf(unsigned call) const { return concat("'", kernelOf(call).name, "'"); }
  unsigned indexOf(Argument argument) const {
    return sequence.calls[argument.call].firstUse + argument.parameter;
  }
  const Sequence::Use &use(Argument argument) const { return sequence.uses[indexOf(argument)]; }
  bool areSameElements(Argument a, Argument b) const {
    return use(a).stream == use(b).stream && use(a).view == use(b).view;
  }
  Readers findReaders(Argument result) const;
  std::optional<Argument> producerOf(Argument argument, unsigned first) const;
  bool overwritesUnread(Argument earlier, Argument later) const;
  std::string obstacleBetween(Argument earlier, Argument later, bool overlaps) const;
  bool isStored(Argument output, unsigned end) const;

  std::vector<std::vector<Argument>> arguments;
  std::vector<bool> deadCalls;
  std::vector<Readers> readers; ///< For each use that is written.
};

} // namespace brook::rt
