#include "launch/Assumptions.h"

#include <algorithm>

namespace brook::rt {

using schedule::Validity;

template <class Value> bool AssumptionTracker::History<Value>::note(const Value &value) {
  hasRepeated = last == value;
  if (last && !hasRepeated && changes <= mostChanges)
    ++changes;
  last.emplace(value);
  return !hasRepeated;
}

AssumptionTracker::AssumptionTracker(const schedule::Traits &traits) : traits(traits) {
  for (std::size_t step = 0; step < traits.steps.size(); ++step)
    if (schedule::readsLaunch(traits.steps[step]))
      values.push_back({step, {}});
}

const Assumptions &AssumptionTracker::observe(const Footprint &footprint) {
  if (traits.facts.empty())
    return current;
  const bool isNewBox = box.note({footprint.call.begin, footprint.call.end});
  if (observeValues(footprint) || isNewBox)
    testFacts(footprint);
  if (traits.wholeSubscripts != 0)
    observeViews(footprint);
  return current;
}

/// Whether any has changed.
bool AssumptionTracker::observeValues(const Footprint &footprint) {
  std::vector<std::optional<std::int32_t>> &fixed = current.specialization.steps;
  fixed.clear();
  bool hasChanged = false;
  for (auto &[number, history] : values) {
    const abi::RangeStep &step = traits.steps[number];
    const schedule::Range range = readLaunch(footprint, step);
    hasChanged |= history.note(range);
    const bool isSymbol =
        step.kind == abi::StepKind::Constant || step.kind == abi::StepKind::Extent;
    if (isSymbol && range && history.isFixed()) {
      fixed.resize(number);
      fixed.emplace_back(range->low);
    }
  }
  return hasChanged;
}

void AssumptionTracker::observeViews(const Footprint &footprint) {
  std::vector<std::optional<schedule::ViewShape>> &fixed = current.specialization.views;
  fixed.clear();
  views.resize(footprint.kernel.slotCount);
  for (const abi::Parameter &parameter : footprint.parameters()) {
    if (!isIndexed(parameter))
      continue;
    const View &view = footprint.call.views[parameter.slot];
    schedule::ViewShape shape;
    std::ranges::copy(view.stride, std::ranges::copy(view.extent, shape.begin()).out);
    views[parameter.slot].note(shape);
    if (views[parameter.slot].isFixed()) {
      fixed.resize(footprint.kernel.slotCount);
      fixed[parameter.slot] = shape;
    }
  }
}

static std::optional<double> countInstructions(const schedule::Traits &traits,
                                               const GuardTest &test) {
  double total = 0;
  for (const schedule::NestCost &cost : traits.costs) {
    double instructions = cost.instructions;
    for (const int step : cost.nest) {
      const schedule::Range trips = test.rangeOf(step);
      if (!trips)
        return std::nullopt;
      instructions *= std::max(static_cast<double>(trips->high), 0.0);
    }
    total += instructions;
  }
  return total;
}

/// A fact joins the interior if most of the box is still inside then. The likely ones come first.
void AssumptionTracker::testFacts(const Footprint &footprint) {
  const GuardTest test(footprint, traits.steps);
  const Interior whole = Interior::of(footprint);
  current.interior = whole;
  const schedule::Range length = traits.rowLength ? test.rangeOf(*traits.rowLength) : std::nullopt;
  current.rowLength = length && length->low == length->high ? length->low : 0;
  current.rounds = 1;
  for (const int step : traits.nest) {
    const schedule::Range trips = test.rangeOf(step);
    current.rounds *= current.innerRounds = trips ? static_cast<double>(trips->high) : 1;
  }
  current.instructions = countInstructions(traits, test);
  current.facts.clear();
  for (const abi::Fact &fact : traits.facts) {
    const Interior narrower = test.narrow(current.interior, fact);
    const Validity validity = test.narrow(whole, fact) == whole           ? Validity::Everywhere
                              : narrower.count() >= footprint.count * 0.6 ? Validity::Interior
                                                                          : Validity::Nowhere;
    if (validity == Validity::Interior)
      current.interior = narrower;
    current.facts.push_back(validity);
  }
}

} // namespace brook::rt
