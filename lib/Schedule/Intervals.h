// Runs the steps of <brook/abi/guards.h>: at a launch, and in brookc with nothing known of one.
#pragma once

#include "brook/abi/guards.h"

#include <cstdint>
#include <functional>
#include <optional>
#include <span>

namespace brookc::schedule {

using brook::abi::Fact;
using brook::abi::RangeStep;
using brook::abi::StepKind;

/// Both ends are included.
struct Interval {
  std::int64_t low = 0;
  std::int64_t high = 0;

  bool operator==(const Interval &) const = default;
};

using Range = std::optional<Interval>;

/// Whether the step reads the launch, and not other steps.
bool readsLaunch(const RangeStep &step);

/// Sets a range for each step. `read` gives those that read the launch.
void evaluate(std::span<const RangeStep> steps, const std::function<Range(const RangeStep &)> &read,
              std::span<Range> ranges);

/// Those of `positions`, along the fact's axis, at which it holds.
Range whereHolds(const Fact &fact, std::span<const Range> ranges, Interval positions);

} // namespace brookc::schedule
