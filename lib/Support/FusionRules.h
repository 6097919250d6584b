// Which calls may share a launch. libbrook fuses by these rules, and brookc's remarks follow them.
#pragma once

namespace brookc::fusion {

/// A longer chain takes several launches, which keeps the device compiler's work in bounds.
constexpr unsigned mostCalls = 32;

/// A kernel of more instructions than this gains little by fusion. Maps that add up to more do not
/// join a reduction, where a few threads would each run many of their elements in turn.
constexpr unsigned longKernel = 600;
/// Completes "the reduction ...".
constexpr const char *tooLongToReduce = "has too few threads for the long work before it";

enum class Use {
  Streamed,
  Gathered,
  GatheredNearby, ///< Within the halo of a launch whose tiles overlap.
  Written,
  Reduced,
};

/// Two calls of one shape use one stream.
struct Dependence {
  Use earlier, later;
  bool areSameElements;
  bool haveOneType;
  bool roundsWhenStored;
  bool laterIsWhole; ///< It is given all of the stream, and not a view.
};

/// Completes "the stream ...", or is null if one launch can stand for both calls.
constexpr const char *obstacleIn(const Dependence &dependence) {
  if (dependence.earlier != Use::Written) {
    // A launch sees its inputs as they were before it. That is free for the same elements, or if
    // the whole stream moves to new memory, and otherwise takes a copy.
    const bool writes = dependence.later == Use::Written || dependence.later == Use::Reduced;
    const bool isFree = dependence.laterIsWhole ||
                        (dependence.earlier == Use::Streamed && dependence.areSameElements);
    return writes && !isFree ? "is overwritten while other elements of it are read" : nullptr;
  }
  if (dependence.later == Use::Gathered)
    return "is gathered, so all of it must exist first";
  if (dependence.later == Use::Reduced)
    return "is also the target of the reduction";
  if (!dependence.areSameElements)
    return "may not be the elements that were written";
  if (!dependence.haveOneType)
    return "is taken as another type than it was written as";
  if (dependence.roundsWhenStored)
    return "holds fixed-point numbers, which are rounded as they are stored";
  return nullptr;
}

} // namespace brookc::fusion
