// The kernel that stands for a chain of calls on one device, and the policy that says when to use
// it. A GPU's is generated and compiled. The CPU's runs the calls' own loops over blocks.
#pragma once

#include "generator/GeneratorPlugin.h"
#include "launch/CpuChain.h"
#include "window/HeldCall.h"

namespace brook::rt {

/// It may outlive the libraries of its calls' kernels, and looks at those only when given calls.
class FusedKernel final : private FusedLaunch {
public:
  FusedKernel(Device &device, Chain chain) : device(device), chain(std::move(chain)) {}

  /// Charges it with the calls, and builds it when that will pay. Says why they must still run one
  /// by one, or else gives null.
  const char *prepare(std::span<const HeldCall> calls, bool mayBuild);
  /// A stream that a parameter is bound to, in place of its call's.
  struct Substitute {
    unsigned parameter;
    const stream *given;
  };
  /// Launches it, after `prepare`, or says why not. No stream has changed then.
  const char *run(std::span<const HeldCall> calls, std::optional<Substitute> substitute = {});

  /// If so, it must last as long as the process.
  bool isDefined() const { return state != State::Wanted; }

private:
  /// Failed is for a build in the background, until the next calls have reported it.
  enum class State { Wanted, Building, Ready, Failed, Dropped };

  void describe(std::span<const HeldCall> calls);
  bool recall(std::span<const HeldCall> calls);
  void define(std::span<const HeldCall> calls);
  void generate();
  void adopt(FusedText made);
  void buildInBackground();
  void drop(const std::exception &failure);
  const char *obstacleToLaunch(std::span<const HeldCall> calls);
  bool updatesInPlace() const;
  void requireRoom() const;
  void launch(BoundCall call, const View &target) override;

  Device &device;
  const Chain chain;
  std::atomic<State> state = State::Wanted;
  std::exception_ptr buildFailure;
  unsigned sightings = 0;
  double seconds = 0; ///< Of the calls that it would have stood for.

  std::string name;
  std::vector<abi::Parameter> parameters;
  ForkSafeMutex generating;
  std::vector<std::string> irOfCalls; ///< Until there is a `text`.
  FusedText text;
  std::array<void *, 2> kernelState{};
  abi::KernelInfo kernel{};
  Signature signature;
  std::optional<CpuChain> onCpu;
  std::vector<abi::Argument> arguments;
  bool hasLaunched = false; ///< In this run.
};

} // namespace brook::rt
