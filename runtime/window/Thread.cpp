#include "window/Thread.h"

#include "Support/FusionRules.h"
#include "call/Verify.h"
#include "core/Profile.h"
#include "core/Tier.h"
#include "launch/Estimate.h"
#include "launch/Variants.h"
#include "support/Shared.h"
#include "window/Window.h"

#include <bit>
#include <map>

namespace brook::rt {
namespace {

using abi::Parameter;
using abi::Role;
using brookc::fusion::longKernel;

/// Launches that are shorter than this cost the host as much as the device, and gain by a batch.
constexpr double shortLaunch = 20e-6;
/// Calls on the CPU that move fewer bytes work in the cache already.
constexpr std::int64_t leastCpuBytes = 256 << 10;
/// A call that waits keeps a copy of its host arrays.
constexpr std::size_t mostCopiedBytes = 64 << 10;

constexpr const char *hostCameBetween = "the host used a stream or waited between them";

std::size_t hashOf(const char *name) { return std::hash<std::string_view>()(name); }

/// The calls that brookc said would come next.
class Expectation {
public:
  void begin(std::span<const abi::ExpectedCall> expected) {
    cancel();
    for (const abi::ExpectedCall &call : expected)
      calls.emplace_back(hashOf(call.kernel), call.deadOutputs);
  }
  void cancel() {
    calls.clear();
    next = 0;
  }

  /// Takes the next call. Any other ends the expectation.
  void match(const abi::KernelInfo &kernel, Admission &admission) {
    if (next == calls.size() || calls[next].first != hashOf(kernel.name) ||
        std::bit_width(calls[next].second) > kernel.parameterCount)
      return cancel();
    admission.hint = next == 0 ? Hint::First : Hint::Later;
    admission.deadOutputs = calls[next].second;
    admission.endsHint = ++next == calls.size();
  }

private:
  /// The names are hashed, since their library may be unloaded.
  std::vector<std::pair<std::size_t, std::uint64_t>> calls;
  std::size_t next = 0;
};

struct ThreadState {
  ~ThreadState() { Window::flushDriversAtThreadExit(); }

  std::map<const abi::KernelInfo *, Restriction> restrictions;
  Expectation expectation;
  Pace<> pace;
};

using ThisThread = PerThread<ThreadState>;

/// Completes "it ...", or is null if the call can go through the window.
const char *obstacleToHolding(const Call &call, const CheckedCall &checked) {
  if (call.kernel.siteCount || call.find(Role::Vout))
    return call.kernel.obstacleToFusion;
  if (call.restriction)
    return "has an execution domain";
  std::size_t copiedBytes = 0;
  for (const Parameter &parameter : call.parameters()) {
    if (call.argument(parameter).kind == abi::Argument::Array)
      copiedBytes += declaredSize(parameter);
    const Handle *handle = call.handle(parameter);
    if (!handle)
      continue;
    if (handle->instanceCount())
      return "has an execution domain";
    if (handle->storage().type().size != parameter.type->size)
      return "reads a stream at another width";
    if (!linesUp(parameter, handle->shape(), checked.geometry.shape))
      return "has streams of different shapes";
  }
  return copiedBytes > mostCopiedBytes ? "takes a large host array" : nullptr;
}

/// The program may change or free its own memory as soon as it has dropped the last handle.
bool usesProgramMemory(const Call &call) {
  return std::ranges::any_of(call.parameters(), [&](const Parameter &parameter) {
    const Handle *handle = call.handle(parameter);
    return handle && (handle->storage().isPinned() || handle->storage().hasTransferInFlight());
  });
}

/// Why the call does not wait for the next. Completes "it ...", or is null if it does.
const char *reasonToRun(const Call &call, const CheckedCall &checked, const Admission &admission,
                        const Pace<> &pace, Window &window) {
  if (reducesToHost(call))
    return "gives the host its result";
  if (usesProgramMemory(call))
    return "uses memory that the program can reach";
  if (admission.hint != Hint::None && !admission.endsHint)
    return nullptr;
  const DeviceInfo &device = checked.placement.device().info();
  if (!device.batchesLaunches || admission.seconds > shortLaunch) {
    if (admission.endsHint)
      return "ends a launch that brookc planned";
    if (call.kernel.obstacleToFusion)
      return call.kernel.obstacleToFusion;
  }
  if (tier() == Tier::Eager)
    return nullptr;
  if (device.api == Api::Cpu &&
      elementCount(checked.geometry.shape.extent) * checked.signature->streamedBytes <
          leastCpuBytes)
    return "fits in the cache";
  if (!pace.willBeBack())
    return "had not been followed closely by another call before";
  return window.isContended() ? "came while threads were taking turns" : nullptr;
}

/// A GPU's loops are taken to be as short as they last were, so that their launches can be batched.
double expectedInstructions(const abi::KernelInfo &kernel, const Device &device) {
  const double instructions = estimateInstructions(kernel);
  return kernel.cost > longKernel && device.info().batchesLaunches
             ? std::min(instructions, Variants::latestInstructions(kernel, device))
             : instructions;
}

void explain(const Call &call, const char *reason) {
  if (isProfiling())
    profileBoundary(concat("'", call.kernel.name, "' ", reason));
}

void dispatch(const Call &call, const CheckedCall &checked, ThreadState &state) {
  Device &device = checked.placement.device();
  Window &window = Window::of(device);
  const std::int64_t elements = elementCount(checked.geometry.shape.extent);
  Admission admission{.site = state.pace.arrive(checked.signature, elements),
                      .seconds = estimateSeconds(device.info(), elements,
                                                 expectedInstructions(call.kernel, device),
                                                 checked.signature->streamedBytes)};
  state.expectation.match(call.kernel, admission);

  const char *reason = obstacleToHolding(call, checked);
  if (!reason && admission.hint == Hint::None && call.kernel.cost > longKernel &&
      admission.seconds > shortLaunch)
    reason = "is long, and so starts at once";
  const unsigned waiting = window.size();
  bool isTaken = false;
  if (reason) {
    window.flush();
    explain(call, reason);
  } else {
    reason = reasonToRun(call, checked, admission, state.pace, window);
    admission.waits = !reason;
    warnOfFloatIndex(call, checked);
    isTaken = window.add(call, checked, admission);
  }
  if (!isTaken) {
    state.expectation.cancel();
    run(call, checked);
  }
  if (reason)
    explain(call, reason);
  state.pace.leave(/*mayDelay=*/device.info().api == Api::Cpu,
                   /*hasLaunched=*/window.size() <= waiting);
}

} // namespace

Restriction &pendingRestriction(const abi::KernelInfo &kernel) {
  ThreadState &state = ThisThread::get();
  state.expectation.cancel();
  return state.restrictions[&kernel];
}

/// A restricted call overwrites only part of what brookc took for dead.
static bool hasPendingRestriction() {
  const ThreadState *state = ThisThread::peek();
  return state && !state->restrictions.empty();
}

void expectCalls(std::span<const abi::ExpectedCall> calls) {
  if (!hasPendingRestriction())
    ThisThread::get().expectation.begin(calls);
}

void discardContents(const Handle &stream) {
  if (!hasPendingRestriction())
    Window::discard(stream);
}

void submit(const abi::KernelInfo &kernel, const abi::Argument *arguments) {
  ThreadState &state = ThisThread::get();
  const auto pending = state.restrictions.extract(&kernel);
  const Call call{kernel, arguments, pending ? &pending.mapped() : nullptr};
  if (tier() == Tier::Off || isVerifying())
    return run(call);
  if (const std::optional<CheckedCall> checked = checkQuietly(call))
    return dispatch(call, *checked, state);
  state.expectation.cancel();
  Window::flushAll("a call between them failed or was empty");
  run(call);
}

static void endBurst() {
  if (ThreadState *state = ThisThread::peek())
    state->pace.endBurst();
}

void flushHeldCalls(const Handle &stream) {
  endBurst();
  Window::flush(stream.storage(), hostCameBetween);
}

void flushAllHeldCalls() {
  endBurst();
  Window::flushAll(hostCameBetween);
}

} // namespace brook::rt
