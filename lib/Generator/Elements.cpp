#include "Generator/Elements.h"

namespace brookc::generator {

using namespace ir;
using schedule::Access;

namespace {

bool isLoaded(const Variable &parameter) {
  return parameter.role == Role::Input || parameter.keepsOldValue;
}

bool isStreamed(const Variable &parameter) {
  return parameter.role == Role::Input || parameter.role == Role::Output;
}

} // namespace

Elements::Elements(Frame &frame, const schedule::Schedule &schedule)
    : frame(frame), builder(frame.builder), schedule(schedule), packets(builder),
      anywhere{frame.kernel.element}, layout(frame.kernel),
      needsCoordinates(!schedule.isDense || contains(schedule.access, Access::Resized) ||
                       usesPosition(frame.kernel)) {
  frame.mayBeResized = [this](const Variable &parameter) {
    return isOneOf(accessOf(parameter), {Access::Resized, Access::Broadcast});
  };
  const Expr begin = frame.arguments.begin(), end = frame.arguments.end();
  if (needsCoordinates)
    extents = builder.let("extent", begin.op == Op::Zero ? end : end - begin);
}

Expr Elements::groupSize() const {
  return schedule.isPlain ? Expr{Op::GroupExtent, Scalar::Int} : makeInteger(schedule.groupX);
}

std::vector<const Variable *> Elements::parameters(Role role) const {
  std::vector<const Variable *> found;
  std::ranges::copy_if(frame.kernel.parameters, std::back_inserter(found),
                       [&](const Variable *parameter) { return parameter->role == role; });
  return found;
}

Access Elements::accessOf(const Variable &parameter) const {
  if (!schedule.access.empty())
    return schedule.access[layout.slotOf(parameter)];
  return schedule.isDense || parameter.role == Role::Output ? Access::Singly : Access::Resized;
}

Place Elements::locate(const Expr &index) {
  Place place{.index = builder.let("index", asIndex(index))};
  place.along.fill(makeInteger(0));
  if (!needsCoordinates)
    return place;
  place.whole = builder.let("place", frame.library.locate(place.index, extents));
  for (auto [axis, coordinate] : enumerate(place.along))
    coordinate = part(*place.whole, axis);
  return place;
}

Place Elements::moved(Place place, const Operand &across, const Operand &down) {
  place.along[0] = place.along[0] + across;
  place.along[1] = place.along[1] + down;
  if (place.index.op != Op::Zero)
    place.index = place.index + across;
  place.whole.reset();
  return place;
}

/// Only a grid's runs keep to their rows.
Place Elements::next(const Place &place) {
  Place following = moved(place, 1);
  if (place.whole) {
    following.whole = builder.let("place", frame.library.advance(*place.whole, extents));
    for (auto [axis, coordinate] : enumerate(following.along))
      coordinate = part(*following.whole, axis);
  }
  return following;
}

Expr Elements::positionOf(const Place &place) {
  const Expr begin = frame.arguments.begin();
  if (place.whole)
    return begin.op == Op::Zero ? *place.whole : begin + *place.whole;
  std::vector<Expr> axes;
  for (auto [axis, coordinate] : enumerate(place.along))
    axes.push_back(
        cast(Scalar::Int, begin.op == Op::Zero ? coordinate : part(begin, axis) + coordinate));
  return vectorOf(std::move(axes));
}

/// A view starts at the box that runs, unless it is resized or the schedule is plain.
Expr Elements::offsetOf(const Variable &parameter, const Place &place) {
  const Access access = accessOf(parameter);
  Arguments &arguments = frame.arguments;
  if (access == Access::Broadcast)
    return makeInteger(0);
  if (access != Access::Resized && schedule.isDense)
    return place.index;
  const Expr strides = arguments.strides(parameter);
  if (access == Access::Resized)
    return frame.library.offset(
        frame.index,
        frame.library.resize(positionOf(place), arguments.extents(parameter), arguments.shape()),
        strides);
  if (schedule.isPlain)
    return frame.library.offset(frame.index, positionOf(place), strides);
  Expr offset = asIndex(place.along[0]);
  for (unsigned axis = 1; axis < 4; ++axis)
    offset = offset + place.along[axis] * asIndex(part(strides, axis - 1));
  return offset;
}

Element Elements::start(const Place &place) {
  Element element{{.position = positionOf(place)}, place};
  if (frame.kernel.combine)
    element.operand = builder.declare({generated("operand"), frame.operandType().plain()});
  return element;
}

void Elements::bind(Element &element, const Variable &parameter,
                    const std::function<Expr()> &value) {
  element.values[parameter.argument.value()] = parameter.role == Role::Input
                                                   ? builder.let("in_" + parameter.name, value())
                                                   : frame.declareOutput(parameter, value);
}

Element Elements::load(const Place &place, const Expr &exists) {
  Element element = start(place);
  for (const Variable *parameter : frame.kernel.parameters)
    if (isStreamed(*parameter))
      bind(element, *parameter, [&] {
        const Expr value = at(frame.arguments.buffer(*parameter), offsetOf(*parameter, place));
        return select(exists, value, Expr{Op::Zero, value.type});
      });
  return element;
}

std::vector<Element> Elements::loadRun(const Place &first) {
  std::vector<Element> run{start(first)};
  while (run.size() < schedule.run)
    run.push_back(start(next(run.back().place)));
  for (const Variable *parameter : frame.kernel.parameters) {
    if (!isStreamed(*parameter))
      continue;
    const Expr buffer = frame.arguments.buffer(*parameter);
    const Access access = isLoaded(*parameter) ? accessOf(*parameter) : Access::Singly;
    std::vector<Expr> packet;
    if (access == Access::Aligned)
      packet = packets.load(buffer, offsetOf(*parameter, first), schedule.run);
    else if (access == Access::Shifted)
      packet = packets.loadShifted(buffer, offsetOf(*parameter, first), schedule.run);
    for (std::size_t i = 0; i < run.size(); ++i)
      bind(run[i], *parameter, [&] {
        return packet.empty() ? at(buffer, offsetOf(*parameter, run[i].place)) : packet[i];
      });
  }
  return run;
}

void Elements::compute(Element &element, const Body &body) {
  if (frame.kernel.combine)
    frame.computeOperand(body.element, element);
  else
    frame.call(*body.element, element);
}

void Elements::computeTile(std::span<Element> tile, const Body &body) {
  std::vector<Instance> instances(tile.begin(), tile.end());
  frame.callTile(*body.element, *body.tile, instances);
  for (auto [element, instance] : zip(tile, instances))
    element.values = std::move(instance.values);
}

void Elements::store(const Element &element) {
  const std::vector<const Variable *> outputs = parameters(Role::Output);
  builder.when(truth(!outputs.empty()) && element.isActive && !element.isDiscarded, [&] {
    for (const Variable *output : outputs)
      builder.assign(at(frame.arguments.buffer(*output), offsetOf(*output, element.place)),
                     element.values.at(output->argument.value()));
  });
}

void Elements::storeRun(std::span<const Element> run) {
  for (const Variable *output : parameters(Role::Output)) {
    const Expr buffer = frame.arguments.buffer(*output);
    const unsigned argument = output->argument.value();
    if (accessOf(*output) == Access::Aligned) {
      std::vector<Expr> values;
      for (const Element &element : run)
        values.push_back(element.values.at(argument));
      packets.store(buffer, offsetOf(*output, run.front().place), std::move(values));
    } else if (accessOf(*output) != Access::Staged) {
      for (const Element &element : run)
        builder.when(!element.isDiscarded, [&] {
          builder.assign(at(buffer, offsetOf(*output, element.place)), element.values.at(argument));
        });
    }
  }
}

Element Elements::runOne(const Place &place) {
  Element element = load(place);
  compute(element, anywhere);
  store(element);
  return element;
}

} // namespace brookc::generator
