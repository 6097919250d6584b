#include "launch/Guards.h"

#include <cmath>
#include <cstring>

namespace brook::rt {
namespace {

using schedule::Interval;
using schedule::Range;

Range exactly(std::int64_t value) { return Interval{value, value}; }

template <class Scalar> Range readWhole(const std::byte *bytes) {
  Scalar stored;
  std::memcpy(&stored, bytes, sizeof stored);
  const auto value = static_cast<double>(stored);
  const bool isInt = std::abs(value) <= INT32_MAX && value == std::floor(value);
  return isInt ? exactly(static_cast<std::int64_t>(value)) : std::nullopt;
}

Range readWhole(abi::Scalar scalar, const std::byte *bytes) {
  switch (scalar) {
  case abi::Scalar::Char:
    return readWhole<std::int8_t>(bytes);
  case abi::Scalar::UChar:
    return readWhole<std::uint8_t>(bytes);
  case abi::Scalar::Short:
    return readWhole<std::int16_t>(bytes);
  case abi::Scalar::UShort:
    return readWhole<std::uint16_t>(bytes);
  case abi::Scalar::Int:
    return readWhole<std::int32_t>(bytes);
  case abi::Scalar::UInt:
    return readWhole<std::uint32_t>(bytes);
  case abi::Scalar::Long:
    return readWhole<std::int64_t>(bytes);
  case abi::Scalar::ULong:
    return readWhole<std::uint64_t>(bytes);
  case abi::Scalar::Float:
    return readWhole<float>(bytes);
  case abi::Scalar::Double:
    return readWhole<double>(bytes);
  case abi::Scalar::Fixed:
  case abi::Scalar::ShortFixed:
    break;
  }
  return std::nullopt;
}

} // namespace

Range readLaunch(const Footprint &footprint, const abi::RangeStep &step) {
  const BoundCall &call = footprint.call;
  switch (step.kind) {
  case abi::StepKind::Constant:
    return readWhole(static_cast<abi::Scalar>(step.scalar),
                     &call.arguments[footprint.parameters()[step.a].offset + step.b]);
  case abi::StepKind::Extent:
    return exactly(call.views[footprint.parameters()[step.a].slot].extent[step.b]);
  case abi::StepKind::Shape:
    return exactly(call.shape[step.a]);
  default:
    return Interval{call.begin[step.a], call.end[step.a] - 1};
  }
}

std::int64_t Interior::count() const {
  std::int64_t product = 1;
  for (unsigned axis = 0; axis < 4; ++axis)
    product *= end[axis] - begin[axis];
  return product;
}

GuardTest::GuardTest(const Footprint &footprint, std::span<const abi::RangeStep> steps)
    : footprint(footprint), ranges(steps.size(), &arena) {
  schedule::evaluate(
      steps, [&](const abi::RangeStep &step) { return readLaunch(footprint, step); }, ranges);
}

Interior GuardTest::narrow(Interior box, const abi::Fact &fact) const {
  const std::int64_t origin = footprint.call.begin[fact.axis];
  std::int32_t &begin = box.begin[fact.axis], &end = box.end[fact.axis];
  const Range kept = schedule::whereHolds(fact, ranges, {origin + begin, origin + end - 1});
  if (!kept)
    return {};
  begin = static_cast<std::int32_t>(kept->low - origin);
  end = static_cast<std::int32_t>(kept->high + 1 - origin);
  return box;
}

Interior interiorOf(const Footprint &footprint, const abi::Guards &guards) {
  const GuardTest test(footprint, {guards.steps, guards.stepCount});
  Interior box = Interior::of(footprint);
  for (const abi::Fact &fact : std::span(guards.facts, guards.factCount))
    box = test.narrow(box, fact);
  return box;
}

} // namespace brook::rt
