#include "call/Geometry.h"

#include "Support/ShapeRules.h"

#include <algorithm>

namespace brook::rt {
namespace {

using abi::Parameter;
using abi::Role;
namespace shapes = brookc::shapes;

[[noreturn]] void refuseRank(const Parameter &parameter, const Shape &given, const Shape &launch) {
  throw Error(BR_ERROR_INVALID_PARAMATER,
              concat(describe(parameter), " is ", describe(given), ", of rank ", given.rank,
                     ", but the kernel runs over ", describe(launch), ", of rank ", launch.rank));
}

const Handle *firstInput(const Call &call) {
  for (const Parameter &parameter : call.parameters())
    if (isStreamedIn(parameter))
      return call.handle(parameter);
  return nullptr;
}

/// On each axis, the most that any input has.
Shape spanOfInputs(const Call &call) {
  Shape span;
  for (const Parameter &parameter : call.parameters()) {
    if (!isStreamedIn(parameter))
      continue;
    const Shape &shape = call.handle(parameter)->shape();
    span.rank = std::max(span.rank, shape.rank);
    for (unsigned axis = 0; axis < maxRank; ++axis)
      span.extent[axis] = std::max(span.extent[axis], shape.extent[axis]);
  }
  return span;
}

/// Narrows the box to the restriction. With `clip` it stays within the launch shape.
void applyRestriction(Geometry &geometry, const Restriction &restriction, bool clip) {
  for (unsigned axis = 0; axis < maxRank; ++axis) {
    std::int64_t begin = restriction.offset[axis];
    std::int64_t end = restriction.size ? begin + (*restriction.size)[axis] : geometry.end[axis];
    // Programs leave the components past the rank at zero.
    if (axis >= geometry.shape.rank && (clip || end <= begin))
      continue;
    if (clip)
      end = std::min<std::int64_t>(end, geometry.end[axis]);
    if (end > maxExtent)
      throw Error(BR_ERROR_DOMAIN, concat("domainOffset and domainSize reach position ", end,
                                          ", and an axis ends at ", maxExtent));
    geometry.begin[axis] = std::int32_t(std::min(begin, end));
    geometry.end[axis] = std::int32_t(end);
  }
}

/// Where only an instance count is given, an input that reaches that far is read as it is.
Shape shapeAround(const Extents &end, const Shape &written, const Handle *input) {
  if (input && std::ranges::equal(input->shape().extent, end, std::greater_equal()))
    return input->shape();
  Shape shape{written.rank, end};
  while (!shapes::areOnes(shape, shape.rank, maxRank))
    ++shape.rank;
  return shape;
}

void warnOfShrunkInput(const Call &call, const Parameter &scatter) {
  const Shape &launch = call.handle(scatter)->shape();
  for (const Parameter &input : call.parameters())
    if (isStreamedIn(input) && shapes::isShrunk(call.handle(input)->shape(), launch))
      warn(call.subject(),
           concat(describe(input), " is ", describe(call.handle(input)->shape()), ", but ",
                  describe(scatter), " is ", describe(launch),
                  ", so elements are skipped; give the number of instances with domainSize"));
}

} // namespace

Geometry planGeometry(const Call &call) {
  const Parameter *output = call.find(Role::Output);
  const Parameter *leader = output ? output : call.find(Role::Scatter);
  const bool isMap = !call.find(Role::Reduce) && !call.find(Role::Vout);
  const Handle *written = output || (leader && isMap) ? call.handle(*leader) : nullptr;

  Geometry geometry{written ? written->shape() : spanOfInputs(call)};
  geometry.end = geometry.shape.extent;
  const std::int32_t instances = written ? written->instanceCount() : 0;
  if (!instances && !call.restriction) {
    if (written && !output)
      warnOfShrunkInput(call, *leader);
    return geometry;
  }
  if (!isMap)
    throw Error(BR_ERROR_NOT_SUPPORTED, "a reduction or a vout kernel runs over all of its input, "
                                        "so use domain() instead of an execution domain");

  if (instances)
    geometry.end[0] = instances;
  if (call.restriction)
    applyRestriction(geometry, *call.restriction, output != nullptr);
  const Handle *input = firstInput(call);
  if (!output)
    geometry.shape = shapeAround(geometry.end, geometry.shape, input);
  else if (instances && input && input->shape() == Shape{1, {instances, 1, 1, 1}})
    geometry.shape = input->shape();
  return geometry;
}

bool linesUp(const Parameter &parameter, const Shape &given, const Shape &launch) {
  if (given == launch)
    return true;
  if (parameter.role == Role::Reduce)
    return shapes::targetShift(given, launch).has_value();
  if (isStreamedIn(parameter))
    return shapes::inputShift(given, launch) == 0;
  return parameter.role != Role::Output;
}

int alignInput(const Parameter &parameter, const Shape &input, const Shape &launch) {
  const std::optional<int> shift = shapes::inputShift(input, launch);
  if (!shift || (shift != 0 && parameter.role == Role::Iterator))
    refuseRank(parameter, input, launch);
  return *shift;
}

void checkOutputRank(const Parameter &parameter, const Shape &output, const Shape &launch) {
  if (!shapes::pairFromX(output, launch))
    refuseRank(parameter, output, launch);
}

unsigned alignTarget(const Parameter &parameter, const Shape &target, const Shape &input) {
  if (const std::optional<unsigned> shift = shapes::targetShift(target, input))
    return *shift;
  throw Error(BR_ERROR_INVALID_PARAMATER,
              concat("cannot reduce ", describe(input), " to ", describe(parameter), " ",
                     describe(target), ": ",
                     target.rank > input.rank ? "the target has the higher rank"
                                              : "its extents do not divide the input's"));
}

} // namespace brook::rt
