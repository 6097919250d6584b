#include "window/Executor.h"

#include "core/Profile.h"
#include "core/Tier.h"

#include <algorithm>

namespace brook::rt {
namespace {

/// These bound what a program that keeps making new sequences can cost.
constexpr std::size_t mostPlans = 512, mostFusedKernels = 1024;
/// Seconds that a plan takes to make, for each pair of its calls.
constexpr double planningOfPair = 0.1e-6;
/// Planning may take so many seconds, and after that such a share of the calls' estimated time.
/// The CPU's vector loops can be fifty times quicker than that estimate.
constexpr double planningAllowance = 20e-3, planningShare = 0.05, planningShareOnCpu = 0.002;
/// Fewer calls start sooner one by one.
constexpr std::size_t fewestInBatch = 6;

/// Ends a call that has run, along with the calls that follow it in the same `launch`.
void retire(HeldCall &call, std::span<const HeldCall> launch = {}) {
  for (const HeldCall::Operand &operand : call.operands) {
    if (!operand.isDiscarded)
      continue;
    Storage &storage = Handle::of(operand.handle).storage();
    if (std::ranges::none_of(launch, [&](const HeldCall &later) { return later.uses(storage); }))
      storage.discard();
  }
  call.clear();
}

/// Has the back end submit the launches together, while it lives.
class BatchScope {
public:
  explicit BatchScope(Backend &backend) : backend(backend) { backend.beginBatch(); }
  BatchScope(const BatchScope &) = delete;
  BatchScope &operator=(const BatchScope &) = delete;
  ~BatchScope() { backend.endBatch(); }

private:
  Backend &backend;
};

void profile(std::span<const HeldCall> calls) {
  std::vector<std::string> names;
  for (const HeldCall &call : calls)
    names.emplace_back(call.kernel->name);
  profileCalls(names);
}

} // namespace

const Executor::Plan *Executor::planFor(const Sequence &sequence) {
  // In a loop, that spares a hash of the whole window.
  if (latest && latest->first == sequence)
    return &latest->second;
  if (const auto known = plans.find(sequence); known != plans.end())
    return &(latest = &*known)->second;
  if (planningDebt > planningAllowance && tier() != Tier::Eager)
    return nullptr;
  const auto length = static_cast<double>(sequence.calls.size());
  planningDebt += length * length * planningOfPair;
  if (plans.size() == mostPlans) {
    latest = nullptr;
    plans.clear();
    std::erase_if(kernels, [](const auto &entry) { return !entry.second.isDefined(); });
  }

  Plan plan;
  for (Partition &part : partition(sequence, device.info())) {
    Launch &launch = plan.emplace_back(std::move(part));
    if (launch.chain.calls.empty())
      continue;
    std::vector<const Signature *> signatures;
    for (unsigned call = launch.first; call < launch.end; ++call)
      signatures.push_back(sequence.calls[call].signature);
    launch.fused = &kernels.try_emplace({std::move(signatures), launch.chain}, device, launch.chain)
                        .first->second;
  }
  return &plans.emplace(sequence, std::move(plan)).first->second;
}

static void runAlone(HeldCall &call) {
  run(call.call(), call.checked);
  retire(call);
}

static void runOneByOne(std::span<HeldCall> calls, const char *reason) {
  for (HeldCall &call : calls) {
    runAlone(call);
    profileBoundary(reason);
  }
}

/// Runs the launch with a new stream for its `scratch`, which the reduction then takes as its
/// input.
static const char *runForReduction(FusedKernel &fused, const Partition &launch,
                                   std::span<HeldCall> calls, HeldCall &reduction) {
  const auto [call, parameter] = launch.chain.parameters[*launch.scratch];
  const CheckedCall &producer = calls[call].checked;
  stream scratch = Handle::create(std::make_shared<Storage>(
      *producer.signature->types[parameter], producer.geometry.shape, producer.placement));
  const char *obstacle = fused.run(calls, FusedKernel::Substitute{*launch.scratch, &scratch});
  const Call next = reduction.call();
  if (!obstacle)
    reduction.operands[next.indexOf(*next.find(abi::Role::Input))].handle.swap(scratch);
  return obstacle;
}

void Executor::runFused(const Launch &launch, std::span<HeldCall> window) {
  const std::span calls = window.subspan(launch.first, launch.end - launch.first);
  FusedKernel &fused = *launch.fused;
  const bool wasDefined = fused.isDefined();
  const char *obstacle = fused.prepare(calls, definedKernels < mostFusedKernels);
  definedKernels += fused.isDefined() != wasDefined;
  if (!obstacle)
    obstacle = launch.scratch ? runForReduction(fused, launch, calls, window[launch.end])
                              : fused.run(calls);
  if (obstacle)
    return runOneByOne(calls, obstacle);

  if (isProfiling())
    profile(calls);
  for (std::size_t index = 0; index < calls.size(); ++index) {
    if (launch.first + index >= launch.deferred && !reducesToHost(calls[index].call()))
      calls[index].isEvaluated = true;
    else
      retire(calls[index], calls.subspan(index + 1));
  }
}

void Executor::run(std::span<HeldCall> calls, std::size_t count) {
  std::optional<BatchScope> batch;
  if (device.info().batchesLaunches && calls.size() >= fewestInBatch)
    batch.emplace(device.backend());
  const std::span due = calls.first(std::min(count, calls.size()));
  const double share = device.info().api == Api::Cpu ? planningShareOnCpu : planningShare;
  for (const HeldCall &call : due)
    planningDebt = std::max(planningDebt - call.seconds * share, 0.0);
  const Plan *plan = planFor(reader.read(calls, deferrals));
  if (!plan)
    return runOneByOne(due, "the program's calls kept coming in new orders");
  // Where nothing fuses, the later calls have nothing to wait for.
  const bool fuses = std::ranges::any_of(*plan, &Launch::fused);
  for (const Launch &launch : *plan) {
    if (fuses && launch.first >= count)
      break;
    const std::span members = calls.subspan(launch.first, launch.end - launch.first);
    for (const HeldCall &call : members)
      if (call.isEvaluated)
        deferrals.add(call.site, launch.isDead ? 1 : -2);
    if (launch.isDead) {
      retire(members.front());
      continue;
    }
    if (launch.fused)
      runFused(launch, calls);
    else
      runAlone(members.front());
    if (!launch.obstacle.empty())
      profileBoundary(launch.obstacle);
  }
}

} // namespace brook::rt
