#include "window/FusedKernel.h"

#include "Support/Ranges.h"
#include "call/Check.h"
#include "core/Background.h"
#include "core/Tier.h"
#include "generator/CachedGenerator.h"
#include "launch/Launcher.h"
#include "launch/Watchdog.h"

#include <algorithm>
#include <map>

namespace brook::rt {
namespace {

using abi::Parameter;
using abi::Role;

/// Seconds of calls that earn a fused kernel its build, and after which they wait for it: about as
/// long as a build takes.
constexpr double worthBuilding = 200e-6, patience = 100e-3;
constexpr unsigned unboundedCost = 1 << 20;

std::string nameOf(std::span<const HeldCall> calls) {
  constexpr unsigned longestListed = 3;
  std::string name = calls.front().kernel->name;
  if (calls.size() > longestListed)
    return concat(name, "_through_", calls.back().kernel->name);
  for (const HeldCall &call : calls.subspan(1))
    name += concat("_then_", call.kernel->name);
  return name;
}

std::vector<std::string> irOf(std::span<const HeldCall> calls) {
  std::vector<std::string> texts;
  for (const HeldCall &call : calls)
    texts.emplace_back(call.kernel->ir);
  return texts;
}

} // namespace

/// The layout of the argument block is the CPU's. The generator has its own.
void FusedKernel::describe(std::span<const HeldCall> calls) {
  const abi::KernelInfo &first = *calls.front().kernel, &last = *calls.back().kernel;
  name = nameOf(calls);
  kernel = {.version = abi::version,
            .name = name.c_str(),
            .file = first.file,
            .line = first.line,
            .flags = last.flags & (abi::Commutative | abi::Contracts),
            .state = kernelState.data()};
  for (const HeldCall &call : calls) {
    kernel.flags |= call.kernel->flags & (abi::UsesPosition | abi::UsesDouble | abi::IsDebuggable);
    kernel.privateSize += call.kernel->privateSize;
    kernel.cost = std::min(kernel.cost + call.kernel->cost, unboundedCost);
  }

  parameters.clear();
  signature.types.clear();
  for (const auto [call, index] : chain.parameters) {
    Parameter parameter = calls[call].kernel->parameters[index];
    if (parameter.role == Role::Output && !chain.isStore(parameters.size()))
      parameter.role = Role::Input;
    // A group reads the halo of its tile while its neighbours write theirs.
    if (parameter.role == Role::Input && chain.overlap)
      parameter.role = Role::Gather;
    parameter.keepsOldValue = false;
    if (parameter.role != Role::Constant && parameter.role != Role::Reduce)
      parameter.slot = kernel.slotCount++;
    parameters.push_back(parameter);
    signature.types.push_back(calls[call].checked.signature->types[index]);
  }
  kernel.argumentSize = sizeof(brk_launch) + kernel.slotCount * sizeof(brk_view);
  for (Parameter &parameter : parameters) {
    parameter.offset = kernel.argumentSize;
    kernel.argumentSize += brookc::alignUp(sizeInArguments(parameter), 8);
  }
  kernel.parameters = parameters.data();
  kernel.parameterCount = parameters.size();
}

/// Takes its text from the disk cache, if an earlier process has left that and the program there.
bool FusedKernel::recall(std::span<const HeldCall> calls) {
  describe(calls);
  std::optional<FusedText> known =
      fuseKernels(device, OnMiss::GiveUp, name, irOf(calls), chain, kernel.flags & abi::Contracts);
  if (!known || !device.hasProgram(device.info().api == Api::Cuda ? known->cuda : known->opencl))
    return false;
  adopt(std::move(*known));
  return true;
}

void FusedKernel::define(std::span<const HeldCall> calls) {
  describe(calls);
  if (device.info().api != Api::Cpu) {
    irOfCalls = irOf(calls);
    return;
  }
  std::vector<const abi::KernelInfo *> kernels;
  for (const HeldCall &call : calls)
    kernels.push_back(call.kernel);
  onCpu.emplace(kernels, chain);
}

/// It takes milliseconds, so it is left to the build unless a launch cannot wait for that.
void FusedKernel::generate() {
  const std::lock_guard lock(generating);
  if (!irOfCalls.empty())
    adopt(*fuseKernels(device, OnMiss::Generate, name, irOfCalls, chain,
                       kernel.flags & abi::Contracts));
  irOfCalls.clear();
}

void FusedKernel::adopt(FusedText made) {
  text = std::move(made);
  for (std::size_t index = 0; index < parameters.size(); ++index)
    parameters[index].offset = text.offsets[index];
  kernel.argumentSize = text.argumentSize;
  kernel.ir = text.ir.c_str();
  kernel.opencl = text.opencl.c_str();
  kernel.cuda = text.cuda.c_str();
}

void FusedKernel::buildInBackground() {
  runInBackground(device, Urgency::Needed, [this] {
    try {
      generate();
      Variants::of({&kernel, &device}).plain(kernel);
    } catch (const std::exception &) {
      buildFailure = std::current_exception();
    }
    State expected = State::Building;
    state.compare_exchange_strong(expected, buildFailure ? State::Failed : State::Ready);
  });
}

void FusedKernel::drop(const std::exception &failure) {
  state = State::Dropped;
  if (device.backend().gate.isOpen())
    warn(Call{kernel}.subject(),
         concat("running its calls one by one, because the fused kernel failed: ", failure.what()));
}

const char *FusedKernel::prepare(std::span<const HeldCall> calls, bool mayBuild) {
  const bool isCpu = device.info().api == Api::Cpu;
  const bool isUrgent = tier() == Tier::Eager || calls.front().hint != Hint::None;
  if (state == State::Wanted || state == State::Building) {
    ++sightings;
    for (const HeldCall &call : calls)
      seconds += call.seconds;
  }
  const bool waits = isUrgent || seconds >= patience;
  try {
    if (state == State::Wanted && !isUrgent) {
      if (!mayBuild)
        return "the program has had its share of fused kernels";
      if (sightings == 2 && !isCpu && recall(calls))
        state = State::Ready;
      else if (sightings == 1 || (!isCpu && seconds < worthBuilding))
        return "they had not yet repeated enough to repay a fused kernel";
    }
    if (state == State::Wanted) {
      define(calls);
      state = isCpu ? State::Ready : State::Building;
      if (!isCpu && !waits)
        buildInBackground();
    }
    if (state == State::Building && waits) {
      generate();
      state = State::Ready; // Its launch builds it, or waits for that.
    }
    if (state == State::Failed)
      std::rethrow_exception(buildFailure);
  } catch (const std::exception &failure) {
    drop(failure);
  }
  const State now = state;
  return now == State::Ready      ? nullptr
         : now == State::Building ? "their fused kernel was being built"
                                  : "their fused kernel had failed";
}

const char *FusedKernel::obstacleToLaunch(std::span<const HeldCall> calls) {
  for (const HeldCall &call : calls) {
    if (onCpu && call.kernel->cpu->tileRows > 1)
      return "one of them is faster alone, in tiles";
    for (const HeldCall::Operand &operand : call.operands)
      if (operand.handle &&
          Handle::of(operand.handle).storage().contents() >= Storage::Contents::Failed)
        return "one of their streams had failed";
  }
  const HeldCall &last = calls.back();
  const bool isReduction = last.call().find(Role::Reduce);
  if ((isReduction || chain.overlap) &&
      mayTimeOut(device.info(), kernel, elementCount(last.checked.geometry.shape.extent)))
    return "their launch could not be split for the device's watchdog";
  if (isReduction && !onCpu &&
      usualGroupSize(device, kernel) != usualGroupSize(device, *last.kernel))
    return "the reduction would get groups of another size, and so other last bits";
  return nullptr;
}

bool FusedKernel::updatesInPlace() const {
  const Call call{kernel, arguments.data()};
  return std::ranges::any_of(parameters, [&](const Parameter &written) {
    return isWritten(written) && call.handle(written) &&
           std::ranges::any_of(parameters, [&](const Parameter &read) {
             return isRead(read) && call.handle(read) &&
                    call.handle(read)->overlaps(*call.handle(written));
           });
  });
}

/// A stream that nothing has written keeps the memory that binding gives it. Were the launch then
/// to run out, the calls would have less room one by one than they had before.
void FusedKernel::requireRoom() const {
  const Call call{kernel, arguments.data()};
  const auto contentsOf = [&](const Parameter &parameter) {
    const Handle *handle = parameter.role == Role::Iterator ? nullptr : call.handle(parameter);
    return handle ? handle->storage().contents() : Storage::Contents::Ready;
  };
  if (std::ranges::none_of(parameters, [&](const Parameter &parameter) {
        return contentsOf(parameter) == Storage::Contents::Initial &&
               (isRead(parameter) || !call.handle(parameter)->isWhole());
      }))
    return;
  std::map<const Storage *, Buffer> room;
  for (const Parameter &parameter : parameters) {
    if (contentsOf(parameter) == Storage::Contents::Ready)
      continue;
    const Storage &storage = call.handle(parameter)->storage();
    if (!room.contains(&storage))
      room[&storage] = device.allocate(elementCount(storage.shape.extent) * storage.type().size);
  }
}

void FusedKernel::launch(BoundCall call, const View &target) {
  call.hasLaunched = &hasLaunched;
  if (chain.overlap)
    launchOverlapped(call, *chain.overlap);
  else if (Call{kernel}.find(Role::Reduce))
    launchReduction(onCpu ? onCpu->bind(call) : call, target);
  else
    launchMap(onCpu ? onCpu->bind(call) : call);
}

const char *FusedKernel::run(std::span<const HeldCall> calls,
                             std::optional<Substitute> substitute) {
  arguments.clear();
  for (const auto [call, index] : chain.parameters)
    arguments.push_back(calls[call].arguments[index]);
  if (substitute)
    arguments[substitute->parameter].address = substitute->given;
  const CheckedCall &last = calls.back().checked;
  hasLaunched = false;
  try {
    checkCapabilities(kernel, device.info());
    if (const char *obstacle = obstacleToLaunch(calls))
      return obstacle;
    requireRoom();
    runOrThrow({kernel, arguments.data(), nullptr, this},
               {&signature, last.placement, last.geometry});
    return nullptr;
  } catch (const std::exception &failure) {
    // A later pass of a reduction has failed, and the calls would now start from other values.
    if (hasLaunched && updatesInPlace()) {
      const Incident incident = reportException(calls.back().call().subject(), BR_ERROR_KERNEL);
      for (const HeldCall &call : calls)
        failOutputs(call.call(), incident);
      return nullptr;
    }
    // A call that is itself at fault will report that.
    if (dynamic_cast<const OutOfMemory *>(&failure))
      return "there was not enough memory to fuse them";
    if (dynamic_cast<const Error *>(&failure))
      return "the device or a stream could not take their fused kernel";
    drop(failure);
    return "their fused kernel had failed";
  }
}

} // namespace brook::rt
