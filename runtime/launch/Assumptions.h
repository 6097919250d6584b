// Decides what a variant of a kernel may assume of a launch: which facts hold where, and which
// constants and extents have repeated, so that it is worth compiling for them.
#pragma once

#include "Schedule/Schedule.h"
#include "launch/Guards.h"

namespace brook::rt {

struct Assumptions {
  std::vector<schedule::Validity> facts;
  Interior interior; ///< Where the facts of Validity::Interior hold.
  schedule::Specialization specialization;
  std::int64_t rowLength = 0; ///< The value of Traits::rowLength, if it has one.
  /// The most rounds of the innermost loop of Traits::nest, and of the whole nest.
  double innerRounds = 1, rounds = 1;
  std::optional<double> instructions; ///< Of an element, if its loops' counts are known.
};

/// Follows the launches of one kernel. It is not thread-safe.
class AssumptionTracker {
public:
  explicit AssumptionTracker(const schedule::Traits &traits);

  const Assumptions &observe(const Footprint &footprint);

private:
  /// A value is taken for fixed from the first launch until it changes, and then each time that it
  /// repeats, unless it keeps changing.
  template <class Value> class History {
  public:
    /// Whether it is new.
    bool note(const Value &value);
    bool isFixed() const { return changes == 0 || (hasRepeated && changes <= mostChanges); }

  private:
    static constexpr unsigned mostChanges = 8;

    std::optional<Value> last;
    unsigned changes = 0;
    bool hasRepeated = false;
  };

  struct LaunchValue {
    std::size_t step;
    History<schedule::Range> history;
  };

  bool observeValues(const Footprint &footprint);
  void observeViews(const Footprint &footprint);
  void testFacts(const Footprint &footprint);

  const schedule::Traits &traits;
  std::vector<LaunchValue> values;
  std::vector<History<schedule::ViewShape>> views; ///< For each slot.
  History<std::array<Extents, 2>> box;
  Assumptions current;
};

} // namespace brook::rt
