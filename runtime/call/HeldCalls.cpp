#include "call/HeldCalls.h"

#include "call/Check.h"
#include "call/Geometry.h"
#include "call/Run.h"
#include "launch/Variants.h"
#include "launch/Watchdog.h"

#include <algorithm>
#include <bit>

namespace brook::rt {
namespace {

using abi::Argument;
using abi::Parameter;
using abi::Role;

/// The bytes of host data that the call reads through this argument.
std::size_t valueSize(const Parameter &parameter, const Argument &argument) {
  if (argument.kind == Argument::Array)
    return declaredSize(parameter);
  return parameter.role == Role::Constant ? parameter.type->size : 0;
}

std::atomic<unsigned> &heldUses(Storage &storage, bool writes) {
  return writes ? storage.heldWrites : storage.heldReads;
}

/// The program may change or free its own memory as soon as it has dropped the last handle.
bool usesProgramMemory(const Storage &storage) {
  return storage.isPinned() || storage.hasTransferInFlight();
}

/// A reduction's grouping follows its kernel's limit on a group, and fusion must not change it.
bool groupAlike(Device &device, const abi::KernelInfo &fused, const abi::KernelInfo &reduction) {
  const auto limitOf = [&](const abi::KernelInfo &kernel) {
    checkCapabilities(kernel, device.info());
    const Program &plain = Variants::of({&kernel, &device}).plain(kernel);
    return std::bit_floor(std::min(plain.maxGroupSize, schedule::largestGroup));
  };
  return !device.info().programsLimitGroups || limitOf(fused) == limitOf(reduction);
}

} // namespace

bool mustFollowHeldCalls(const Call &call, const HeldCalls *own) {
  return std::ranges::any_of(call.parameters(), [&](const Parameter &parameter) {
    const Handle *handle = call.handle(parameter);
    const auto isHeldByOthers = [&](bool writes) {
      const unsigned uses = heldUses(handle->storage(), writes);
      return uses > 0 && (!own || uses > own->countUses(handle->storage(), writes));
    };
    return handle && (isHeldByOthers(true) || (isWritten(parameter) && isHeldByOthers(false)));
  });
}

unsigned HeldCalls::countUses(const Storage &storage, bool writes) const {
  return unsigned(std::ranges::count_if(operands, [&](const Operand &operand) {
    return operand.held && &operand.handle().storage() == &storage &&
           isWritten(*operand.parameter) == writes;
  }));
}

bool HeldCalls::takeOrAbandon(const Call &call) {
  if (!canHold(call)) {
    replay();
    return false;
  }
  hold(call);
  if (firstOperand.size() == fusion->callCount) {
    pointArgumentsAtCopies();
    classifyOperands();
    if (!areAsPredicted()) {
      for (Operand &operand : operands)
        operand.isDead = false;
      replay();
    } else if (runFused()) {
      reset();
    } else {
      replay();
    }
  }
  return true;
}

bool HeldCalls::canHold(const Call &call) const {
  if (fusion->calls[firstOperand.size()] != &call.kernel || call.kernel.version != abi::version)
    return false;
  const bool isLast = firstOperand.size() + 1 == fusion->callCount;
  return std::ranges::all_of(call.parameters(), [&](const Parameter &parameter) {
    const Argument &argument = call.argument(parameter);
    if (argument.kind == Argument::Array)
      return argument.address && (!argument.size || argument.size >= declaredSize(parameter));
    if (const Handle *handle = call.handle(parameter);
        handle && !isLast && usesProgramMemory(handle->storage()))
      return false;
    return parameter.role != Role::Vout && (parameter.role != Role::Reduce || isLast);
  });
}

void HeldCalls::hold(const Call &call) {
  const auto index = unsigned(firstOperand.size());
  firstOperand.push_back(unsigned(operands.size()));
  for (const Parameter &parameter : call.parameters()) {
    const Argument &argument = call.argument(parameter);
    operands.push_back({index, &parameter, stream(call.handle(parameter)), values.size(),
                        unsigned(operands.size())});
    if (const Handle *handle = call.handle(parameter))
      ++heldUses(handle->storage(), isWritten(parameter));
    arguments.push_back(argument);
    const auto *bytes = static_cast<const std::byte *>(argument.address);
    values.insert(values.end(), bytes, bytes + valueSize(parameter, argument));
  }
}

void HeldCalls::pointArgumentsAtCopies() {
  for (std::size_t i = 0; i < operands.size(); ++i) {
    if (operands[i].held)
      arguments[i].address = &operands[i].held;
    else if (valueSize(*operands[i].parameter, arguments[i]))
      arguments[i].address = &values[operands[i].valueOffset];
  }
}

void HeldCalls::classifyOperands() {
  for (const abi::FusionLink &link : std::span(fusion->links, fusion->linkCount)) {
    const unsigned kept = operands[indexOf(link.producer)].linked;
    const unsigned merged = operands[indexOf(link.consumer)].linked;
    operands[indexOf(link.consumer)].isLoaded = true;
    for (Operand &operand : operands)
      if (operand.linked == merged)
        operand.linked = kept;
  }
  for (unsigned i = 0; i < fusion->fused->parameterCount; ++i) {
    Operand &operand = operands[indexOf(fusion->arguments[i])];
    (isWritten(fusion->fused->parameters[i]) ? operand.isStored : operand.isLoaded) = true;
  }

  for (Operand &operand : operands)
    operand.isDead =
        operand.parameter->role == Role::Output &&
        std::ranges::none_of(operands, [&](const Operand &other) {
          return other.linked == operand.linked && other.call >= operand.call &&
                 (other.isStored || (other.call > operand.call && isWritten(*other.parameter)));
        });
}

/// Whether linked operands are one stream, and those that the fused kernel takes for zeros were
/// never written. If not, brookc has missed something, and what it found dead may not be.
bool HeldCalls::areAsPredicted() const {
  return std::ranges::all_of(operands, [&](const Operand &operand) {
    if (!operand.held)
      return true;
    const bool isTakenForZeros = operand.parameter->role == Role::Output &&
                                 operand.parameter->keepsOldValue && !operand.isLoaded;
    return operand.handle().isSameView(operands[operand.linked].handle()) &&
           (!isTakenForZeros ||
            operand.handle().storage().contents() == Storage::Contents::Initial);
  });
}

bool HeldCalls::canDiscard(const Operand &operand) const {
  const auto held = std::ranges::count_if(
      operands, [&](const Operand &other) { return other.held == operand.held; });
  // The same call may be the one to overwrite it next, which it will not if it has an empty stream.
  const auto isEmpty = [](const Operand &other) { return other.held && other.handle().isEmpty(); };
  return operand.handle().canDiscard(unsigned(held)) && std::ranges::none_of(operands, isEmpty);
}

/// Whether the streams depend on each other in any way but the links that brookc expected.
bool HeldCalls::hasHazard() const {
  for (const Operand &operand : operands) {
    if (!operand.held)
      continue;
    const Handle &handle = operand.handle();
    if (handle.isEmpty() || handle.instanceCount() ||
        handle.storage().contents() >= Storage::Contents::Failed ||
        (operand.isDead && !canDiscard(operand)))
      return true;
    if (!isWritten(*operand.parameter))
      continue;
    for (const Operand &later : operands)
      if (later.call > operand.call && later.held && later.linked != operand.linked &&
          handle.overlaps(later.handle()))
        return true;
  }
  return false;
}

std::optional<Shape> HeldCalls::commonShape() const {
  const Shape shape = planGeometry(heldCall(0)).shape;
  for (unsigned i = 1; i < fusion->callCount; ++i)
    if (planGeometry(heldCall(i)).shape != shape)
      return std::nullopt;
  for (const Operand &operand : operands)
    if (operand.parameter->role == Role::Output && operand.handle().shape() != shape)
      return std::nullopt;
  return shape;
}

bool HeldCalls::runFused() {
  try {
    const std::optional<Shape> shape = hasHazard() ? std::nullopt : commonShape();
    if (!shape)
      return false;
    // The fused kernel does not see every argument, but a bad one must still fail its call.
    Placement placement;
    for (unsigned i = 0; i < fusion->callCount; ++i)
      placement = checkArguments(heldCall(i), signatureOf(*fusion->calls[i]));
    if (const Call last = heldCall(fusion->callCount - 1); last.find(Role::Reduce)) {
      Device &device = placement.device();
      // Only a map can be split for a watchdog.
      if (mayTimeOut(device.info(), *fusion->fused, elementCount(shape->extent)) ||
          !groupAlike(device, *fusion->fused, last.kernel))
        return false;
    }

    fusedArguments.clear();
    for (const abi::CallArgument &source :
         std::span(fusion->arguments, fusion->fused->parameterCount))
      fusedArguments.push_back(arguments[indexOf(source)]);
    runOrThrow({*fusion->fused, fusedArguments.data(), nullptr, &*shape});
  } catch (const Error &) {
    return false; // The call that is at fault will report it.
  } catch (const OutOfMemory &) {
    return false; // Likewise.
  } catch (const std::exception &failure) {
    warn(Call{*fusion->fused, nullptr}.subject(),
         concat("running its calls one by one, because the fused kernel failed: ", failure.what()));
    return false;
  }

  for (const Operand &operand : operands)
    if (operand.isDead)
      operand.handle().storage().discard();
  return true;
}

void HeldCalls::replay() {
  pointArgumentsAtCopies();
  for (unsigned i = 0; i < firstOperand.size(); ++i) {
    run(heldCall(i));
    for (const Operand &operand : operands) {
      const auto usesItLater = [&](const Operand &other) {
        return other.call > i && other.held == operand.held;
      };
      const auto storesToIt = [&](const Operand &other) {
        return other.isStored && other.held == operand.held;
      };
      if (operand.isDead && std::ranges::none_of(operands, usesItLater) &&
          std::ranges::none_of(operands, storesToIt) && canDiscard(operand))
        operand.handle().storage().discard();
    }
  }
  reset();
}

void HeldCalls::reset() {
  for (const Operand &operand : operands)
    if (operand.held)
      --heldUses(operand.handle().storage(), isWritten(*operand.parameter));
  fusion = nullptr;
  firstOperand.clear();
  operands.clear();
  arguments.clear();
  values.clear();
}

} // namespace brook::rt
