#include "call/Run.h"

#include "call/Check.h"
#include "call/CrossCheck.h"
#include "call/Log.h"
#include "call/Races.h"
#include "call/Verify.h"
#include "core/Profile.h"
#include "core/Shutdown.h"

#include <algorithm>

namespace brook::rt {
namespace {

using abi::Parameter;
using abi::Role;

/// Notes the incident on each stream that the call writes, by Storage::flag or Storage::fail.
void noteOnOutputs(const Call &call, const Incident &incident,
                   void (Storage::*note)(const Incident &)) {
  for (const Parameter &parameter : call.parameters()) {
    const Handle *handle = parameter.role == Role::Vout ? &Handle::of(voutHandle(call, parameter))
                           : isWritten(parameter)       ? call.handle(parameter)
                                                        : nullptr;
    // An empty view stands for none of its stream's elements.
    if (handle && (!handle->isEmpty() || handle->isWhole()))
      (handle->storage().*note)(incident);
  }
}

bool hasEmptyStream(const Call &call) {
  return std::ranges::any_of(call.parameters(), [&](const Parameter &parameter) {
    const Handle *handle = call.handle(parameter);
    return handle && handle->isEmpty();
  });
}

void launch(const Call &call, const Binding &binding, VoutResults &vouts) {
  const abi::KernelInfo &kernel = call.kernel;
  const LaunchScope launching(*binding.bound.device);
  const ProfileScope scope(*binding.bound.device,
                           {Activity::Kind::Launch, kernel.name, kernel.file, kernel.line,
                            isProfiling() ? binding.bytesMoved() : 0});
  const BoundCall &bound = binding.bound;
  if (call.fused)
    call.fused->launch(bound, binding.target);
  else if (call.find(Role::Reduce))
    launchReduction(bound, binding.target);
  else if (call.find(Role::Vout))
    launchVout(bound,
               [&](unsigned slot, std::int64_t count) { return vouts.provide(slot, count); });
  else
    launchMap(bound);
}

void fetchScalarResult(const Call &call, const Binding &binding) {
  if (!reducesToHost(call))
    return;
  const Parameter *reduced = call.find(Role::Reduce);
  // abi::ReduceArg takes a reference that is not const.
  download(*binding.bound.device, const_cast<void *>(call.argument(*reduced).address),
           binding.target, reduced->type->size);
}

template <class Action> void reportFailureOf(const Call &call, Action action) {
  try {
    action();
  } catch (const std::exception &) {
    failOutputs(call, reportException(call.subject(), BR_ERROR_KERNEL));
  }
}

} // namespace

std::optional<CheckedCall> checkQuietly(const Call &call) {
  try {
    const Signature &signature = signatureOf(call.kernel);
    const CheckedCall checked{&signature, checkArguments(call, signature), planGeometry(call)};
    if (checked.geometry.isEmpty() || hasEmptyStream(call))
      return std::nullopt;
    checkCapabilities(call.kernel, checked.placement.device().info());
    return checked;
  } catch (const std::exception &) {
    return std::nullopt;
  }
}

void warnOfFloatIndex(const Call &call, const CheckedCall &checked) {
  const Signature &signature = *checked.signature;
  if (!(call.kernel.flags & abi::UsesFloatIndex) || signature.hasWarnedOfFloatIndex)
    return;
  constexpr std::int32_t exactFloats = 1 << 24;
  std::int32_t longest = std::ranges::max(checked.geometry.end);
  for (const Parameter &parameter : call.parameters())
    if (isStreamedIn(parameter) && !call.restriction)
      longest = std::max(longest, std::ranges::max(call.handle(parameter)->shape().extent));
  if (longest <= exactFloats)
    return;
  signature.hasWarnedOfFloatIndex = true;
  warn(call.subject(),
       concat("indexof gives floats, which are exact only up to 2^24, but an axis has ", longest,
              " elements; instance() gives exact integers"));
}

void runOrThrow(const Call &call, const CheckedCall &checked) {
  const Signature &signature = *checked.signature;
  const Placement &placement = checked.placement;
  const Geometry &geometry = checked.geometry;
  checkContents(call);
  VoutResults vouts(call, signature, geometry.shape, placement);
  if (geometry.isEmpty() || hasEmptyStream(call))
    return vouts.publish();

  Device &device = placement.device();
  checkCapabilities(call.kernel, device.info());
  warnOfFloatIndex(call, checked);
  Binding binding(call, geometry, device);

  const auto race = call.kernel.flags & abi::ChecksRaces
                        ? reportRace(call, geometry.shape, binding.bound)
                        : std::nullopt;
  std::optional<Verifier> verifier;
  if (isVerifying() && (call.kernel.flags & abi::DependsOnOrder))
    warn(call.subject(), "BRT_VERIFY does not compare results that depend on the order of atomics");
  else if (isVerifying())
    verifier.emplace(call, signature, geometry, binding);

  std::optional<Log> log;
  const auto launchWithLog = [&] {
    if (call.kernel.siteCount)
      binding.bound.log = log.emplace(device).memory();
    launch(call, binding, vouts);
  };
  if (device.info().isTested)
    launchWithLog();
  else
    CrossCheck(call, signature, binding, vouts).run(std::ref(launchWithLog));

  const auto fault = log ? log->finish(call, geometry.shape) : std::nullopt;
  const auto difference = verifier ? verifier->compare(vouts) : std::nullopt;
  const bool isSpoiled = fault && fault->spoilsResults;
  if (!isSpoiled)
    fetchScalarResult(call, binding);
  binding.commit();
  if (isProfiling() && !call.fused)
    profileCalls({call.kernel.name});
  vouts.publish();

  if (race)
    noteOnOutputs(call, *race, &Storage::flag);
  if (fault)
    noteOnOutputs(call, fault->incident, isSpoiled ? &Storage::fail : &Storage::flag);
  if (difference)
    noteOnOutputs(call,
                  report(call.subject(), Error(BR_ERROR_KERNEL, "BRT_VERIFY: " + *difference)),
                  &Storage::flag);
}

void run(const Call &call) {
  reportFailureOf(call, [&] {
    const Signature &signature = signatureOf(call.kernel);
    runOrThrow(call, {&signature, checkArguments(call, signature), planGeometry(call)});
  });
}

void run(const Call &call, const CheckedCall &checked) {
  reportFailureOf(call, [&] { runOrThrow(call, checked); });
}

void failOutputs(const Call &call, const Incident &incident) {
  // Other handles to a vout's old stream are none of this call's business.
  for (const Parameter &parameter : call.parameters())
    if (parameter.role == Role::Vout)
      voutHandle(call, parameter) = Handle::create(
          std::make_shared<Storage>(typeOf(*parameter.type), Shape{1, {0, 1, 1, 1}}));
  noteOnOutputs(call, incident, &Storage::fail);
}

} // namespace brook::rt
