#include "Generator/Frame.h"

#include "Support/InternalError.h"
#include "Transforms/Fuse.h"

namespace brookc::generator {

using namespace ir;

bool usesPosition(const transforms::LoweredKernel &kernel) {
  return std::ranges::any_of(std::array{kernel.element, kernel.combine}, [](const Function *one) {
    return one && std::ranges::any_of(one->parameters, [](const Variable *parameter) {
             return isOneOf(parameter->role, {Role::Position, Role::Iterator, Role::Ordinal});
           });
  });
}

Frame::Frame(Builder &builder, Library &library, Arguments &arguments,
             const transforms::LoweredKernel &kernel, Type index)
    : builder(builder), library(library), arguments(arguments), kernel(kernel),
      index(std::move(index)) {
  for (auto [argument, parameter] : enumerate(kernel.parameters)) {
    if (!parameter->isStreamArray())
      continue;
    const unsigned rank = parameter->type.extents.size();
    Expr view = makeExpr(Op::View, parameter->type.plain(), arguments.buffer(*parameter));
    for (unsigned axis = 0; axis < rank; ++axis)
      view.operands.push_back(part(arguments.extents(*parameter), axis));
    for (unsigned axis = 1; axis < rank; ++axis)
      view.operands.push_back(cast(this->index, part(arguments.strides(*parameter), axis - 1)));
    views[argument] = builder.declare(
        {generated("view_" + parameter->name), parameter->type, parameter->role}, std::move(view));
  }
}

void Frame::declareSharedVariables() {
  bool hasAny = false;
  for (const Variable *parameter : kernel.element->parameters) {
    if (parameter->role != Role::Array)
      continue;
    hasAny = true;
    const Expr whole = builder.declare({parameter->name, parameter->type, Role::Shared});
    const Variable &shared = *(sharedArrays[parameter] = whole).variable;
    const std::uint64_t count = shared.type.size() / shared.type.element().size();
    builder.count("i", threadIndex(), count, kernel.element->groupSize, [&](const Expr &i) {
      Expr element = whole;
      std::uint64_t inner = count;
      for (const unsigned extent : shared.type.extents) {
        const Expr rest = inner == count ? i : i % inner;
        element = at(element, rest / (inner /= extent));
      }
      builder.assign(element, Expr{Op::Zero, element.type});
    });
  }
  if (hasAny)
    builder.evaluate(sharedBarrier());
}

Expr Frame::declareOutput(const Variable &parameter, const std::function<Expr()> &old) {
  return builder.declare({generated("out_" + parameter.name), parameter.type.plain()},
                         parameter.keepsOldValue ? std::optional(old()) : std::nullopt);
}

Expr Frame::declareVout(const Variable &parameter, Operand cursor, Expr stores) {
  const Expr start = rebase(builder, generated("next_" + parameter.name), parameter.type,
                            arguments.buffer(parameter), std::move(cursor));
  return builder.declare({.name = generated("vout_" + parameter.name),
                          .type = parameter.type,
                          .role = Role::Vout,
                          .pushLimit = parameter.pushLimit},
                         makeExpr(Op::OpenVout, parameter.type.plain(), start, std::move(stores)));
}

Expr Frame::positionIn(const Variable &stream, const Instance &instance) {
  if (!stream.argument || !mayBeResized(stream))
    return instance.position;
  return library.resize(instance.position, arguments.extents(stream), arguments.shape());
}

/// An iterator of rank 1 runs all its components along x; any other, each along its own axis.
Expr Frame::iterator(const Variable &parameter, const Instance &instance) {
  const Expr bounds = arguments.constant(parameter), extents = arguments.extents(parameter);
  const Expr position = positionIn(parameter, instance);
  std::vector<Expr> components;
  for (unsigned axis = 0; axis < parameter.type.width; ++axis) {
    const Expr isAlongX = axis == 0 ? truth(true) : makeMember(bounds, 2) == 1;
    components.push_back(library.iterate(at(makeMember(bounds, 0), axis),
                                         at(makeMember(bounds, 1), axis),
                                         select(isAlongX, part(position, 0), part(position, axis)),
                                         select(isAlongX, part(extents, 0), part(extents, axis))));
  }
  return makeConvert(vectorOf(std::move(components)), parameter.type.plain());
}

Expr Frame::valueOf(const Variable &parameter, const Instance &instance) {
  switch (parameter.role) {
  case Role::Constant:
    return arguments.constant(parameter);
  case Role::Iterator:
    return iterator(parameter, instance);
  case Role::Input:
  case Role::Output:
  case Role::Vout:
    return parameter.argument ? instance.values.at(*parameter.argument) : instance.operand;
  case Role::Gather:
  case Role::Scatter:
    return views.at(parameter.argument.value());
  case Role::Array:
    return sharedArrays.at(&parameter);
  case Role::Position:
    return parameter.standsFor
               ? makeConvert(positionIn(*parameter.standsFor, instance), parameter.type)
               : instance.position;
  case Role::Cell:
    return instance.cell;
  case Role::Origin:
    return instance.origin;
  case Role::Slot:
    return instance.slot;
  case Role::Discarded:
    return instance.isDiscarded;
  case Role::Active:
    return instance.isActive;
  case Role::Buffer:
    return arguments.log();
  case Role::Ordinal:
    return select(instance.isMuted, -1, library.ordinal(instance.position, arguments.shape()));
  default:
    throw InternalError("'" + parameter.name + "' is no parameter of a kernel");
  }
}

void Frame::call(Function &element, Instance &instance) {
  std::vector<Expr> operands;
  for (const Variable *parameter : element.parameters) {
    if (parameter->role == Role::Discarded)
      instance.isDiscarded = builder.variable("is_discarded", truth(false));
    operands.push_back(valueOf(*parameter, instance));
  }
  builder.evaluate(makeCall(element, std::move(operands)));
}

void Frame::callTile(const Function &element, Function &tile, std::span<Instance> instances) {
  std::vector<Expr> operands;
  for (auto [own, widened] : zip(element.parameters, tile.parameters)) {
    if (widened->role == own->role) {
      operands.push_back(valueOf(*own, instances.front()));
      continue;
    }
    const Expr lanes =
        operands.emplace_back(builder.declare({generated("lanes_" + own->name), widened->type}));
    for (auto [lane, instance] : enumerate(instances)) {
      builder.assign(at(lanes, lane), valueOf(*own, instance));
      if (own->role == Role::Output)
        instance.values[own->argument.value()] = at(lanes, lane);
    }
  }
  builder.evaluate(makeCall(tile, std::move(operands)));
}

Type Frame::operandType() const { return kernel.combine->find(Role::Reduce)->type; }

/// A partial result has the same value whether or not it passes through memory.
void Frame::roundAsStored(const Expr &operand) {
  if (transforms::roundsWhenStored(operandType()))
    builder.assign(
        operand,
        builder.declare({.name = generated("rounded"), .type = operandType(), .isStored = true},
                        operand));
}

Expr Frame::computeOperand(Function *element, Instance &instance) {
  if (element)
    call(*element, instance);
  else
    builder.assign(instance.operand, valueOf(*kernel.combine->find(Role::Input), instance));
  roundAsStored(instance.operand);
  return instance.operand;
}

void Frame::combine(const Expr &earlier, const Expr &later, const Instance &instance) {
  std::vector<Expr> operands;
  operands.reserve(kernel.combine->parameters.size());
  for (const Variable *parameter : kernel.combine->parameters)
    operands.push_back(parameter->role == Role::Reduce  ? earlier
                       : parameter->role == Role::Input ? later
                                                        : valueOf(*parameter, instance));
  builder.evaluate(makeCall(*kernel.combine, std::move(operands)));
  roundAsStored(earlier);
}

} // namespace brookc::generator
