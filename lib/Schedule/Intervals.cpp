#include "Schedule/Intervals.h"

#include <algorithm>
#include <utility>

namespace brookc::schedule {
namespace {

Range combine(StepKind kind, Interval a, Interval b) {
  const bool divides = a.low >= 0 && b.low > 0;
  switch (kind) {
  case StepKind::Add:
    return Interval{a.low + b.low, a.high + b.high};
  case StepKind::Multiply: {
    const auto [low, high] =
        std::minmax({a.low * b.low, a.low * b.high, a.high * b.low, a.high * b.high});
    return Interval{low, high};
  }
  case StepKind::Quotient:
    return divides ? Range({a.low / b.high, a.high / b.low}) : std::nullopt;
  case StepKind::SignedQuotient:
    if (b.low <= 0)
      return std::nullopt;
    return Interval{std::min(a.low / b.low, a.low / b.high),
                    std::max(a.high / b.low, a.high / b.high)};
  case StepKind::Remainder:
    if (divides && b.low == b.high && a.low / b.low == a.high / b.low)
      return Interval{a.low % b.low, a.high % b.low};
    return divides ? Range(a.high < b.low ? a : Interval{0, b.high - 1}) : std::nullopt;
  case StepKind::Minimum:
    return Interval{std::min(a.low, b.low), std::min(a.high, b.high)};
  case StepKind::Maximum:
    return Interval{std::max(a.low, b.low), std::max(a.high, b.high)};
  case StepKind::Hull:
    return Interval{a.low, std::max(a.low, b.high)};
  case StepKind::Between:
    return a.high <= b.low ? Range({a.high, b.low}) : std::nullopt;
  case StepKind::Within:
    return a.low >= b.low && a.high <= b.high ? Range(a) : std::nullopt;
  default:
    return a;
  }
}

std::int64_t floorDivide(std::int64_t a, std::int64_t b) { return a / b - (a % b < 0); }

} // namespace

bool readsLaunch(const RangeStep &step) {
  return step.kind == StepKind::Constant || step.kind == StepKind::Extent ||
         step.kind == StepKind::Shape || step.kind == StepKind::Position;
}

void evaluate(std::span<const RangeStep> steps, const std::function<Range(const RangeStep &)> &read,
              std::span<Range> ranges) {
  for (std::size_t index = 0; index < steps.size(); ++index) {
    const RangeStep &step = steps[index];
    Range range;
    if (step.kind == StepKind::Literal)
      range = {step.a, step.a};
    else if (readsLaunch(step))
      range = read(step);
    else if (const Range &a = ranges[step.a], &b = ranges[step.b]; a && b)
      range = combine(step.kind, *a, *b);
    const bool fits = range && range->low >= -INT32_MAX && range->high <= INT32_MAX;
    ranges[index] = fits ? range : std::nullopt;
  }
}

Range whereHolds(const Fact &fact, std::span<const Range> ranges, Interval positions) {
  const Range &scale = ranges[fact.scale], &offset = ranges[fact.offset];
  const Range &bounds = ranges[fact.bounds];
  if (!scale || !offset || !bounds || scale->low != scale->high)
    return std::nullopt;
  Interval room{bounds->low - offset->low, bounds->high - offset->high};
  if (scale->low == 0)
    return room.low <= 0 && room.high >= 0 ? Range(positions) : std::nullopt;
  if (scale->low < 0)
    room = {-room.high, -room.low};
  const std::int64_t step = std::abs(scale->low);
  positions.low = std::max(positions.low, -floorDivide(-room.low, step));
  positions.high = std::min(positions.high, floorDivide(room.high, step));
  return positions.low <= positions.high ? Range(positions) : std::nullopt;
}

} // namespace brookc::schedule
