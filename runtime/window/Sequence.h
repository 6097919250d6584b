// The structure of some held calls: all that a plan depends on. It has no addresses, sizes or
// constants, so the rounds of a loop have equal sequences.
#pragma once

#include "window/Habits.h"
#include "window/HeldCall.h"

namespace brook::rt {

struct Sequence {
  struct Entry {
    const abi::KernelInfo *kernel;
    const Signature *signature; ///< Differs if another library has been loaded in its place.
    std::uint32_t firstUse;
    std::uint32_t shape; ///< Equal shapes have equal numbers.
    std::uint32_t rank;
    bool mayOverlap; ///< Its streams allow a schedule::Overlap.
    Hint hint;
    bool isEvaluated;
    bool mayDefer; ///< Its results have tended to die unseen, once they were reduced.

    bool operator==(const Entry &) const = default;
  };

  /// One argument. Streams and views are numbered in the order that they appear.
  struct Use {
    static constexpr std::uint32_t none = UINT32_MAX; ///< For host data and iterators.

    std::uint32_t stream = none, view = none;
    bool isWhole = false;
    bool isDiscarded = false;
    bool isDropped = false; ///< The program has no handle to the stream any more.
    bool isZero = false;    ///< Nothing had written the stream before these calls.

    bool operator==(const Use &) const = default;
  };

  std::vector<Entry> calls;
  std::vector<Use> uses;
  bool endsInResult = false; ///< The last call reduces to a host variable.

  bool operator==(const Sequence &) const = default;
  struct Hash {
    std::size_t operator()(const Sequence &sequence) const;
  };
};

/// Its buffers are reused. The caller has locked the window that the calls are in.
class SequenceReader {
public:
  /// `deferrals` is positive for the sites that may defer.
  const Sequence &read(std::span<const HeldCall> calls, const SiteCounters &deferrals);

private:
  struct Stream {
    const Handle *first;
    unsigned references; ///< That the calls hold.
  };

  void identify(const Handle &handle, Sequence::Use &use);

  Sequence sequence;
  std::vector<Stream> streams;
  std::vector<const Handle *> otherViews;
  std::vector<const Shape *> shapes;
};

} // namespace brook::rt
