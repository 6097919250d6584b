#include "Transforms/Fuse.h"

#include "IR/Builder.h"
#include "IR/Effects.h"

#include <map>

namespace brookc::transforms {
namespace {

using namespace ir;
using schedule::Chain;

class Fuser {
public:
  Fuser(std::string name, std::span<const LoweredKernel> kernels, const Chain &chain,
        Module &module)
      : kernels(kernels), chain(chain), b(module, "") {
    b.function.name = std::move(name);
    b.function.location = kernels.front().root().location;
    fused.element = &b.function;
  }

  LoweredKernel run() {
    fused.parameters = parametersOf(kernels, chain, b.module);
    for (auto [parameter, origin] : zip(fused.parameters, chain.parameters))
      if (!kernels[origin.call].combine)
        b.function.parameters.push_back(parameter);
    for (auto [call, kernel] : enumerate(kernels)) {
      if (kernel.combine)
        addReduction(call);
      else
        addMap(call);
    }
    for (auto [number, origin] : enumerate(chain.parameters))
      if (chain.isStore(number))
        b.assign(makeReference(*fused.parameters[number]), results.at(origin));
    for (const LoweredKernel &kernel : kernels)
      if (kernel.element)
        for (Variable *parameter : kernel.element->parameters)
          parameter->argument.reset();
    return std::move(fused);
  }

private:
  /// What the argument holds when its call starts.
  Expr valueOf(Chain::Argument argument) const {
    const Chain::Operand &operand = chain[argument];
    if (operand.given)
      return makeReference(*fused.parameters[*operand.given]);
    if (operand.producer)
      return results.at(*operand.producer);
    return {Op::Zero, kernels[argument.call].parameters[argument.parameter]->type.plain()};
  }

  /// The fused kernel's own instance(), or indexof(`stream`).
  Expr positionIn(Variable *stream, const Type &type) {
    for (Variable *parameter : b.function.parameters)
      if (parameter->role == Role::Position && parameter->standsFor == stream)
        return makeReference(*parameter);
    return b.parameter({.name = stream ? stream->name + "_index" : "instance",
                        .type = type,
                        .role = Role::Position,
                        .standsFor = stream});
  }

  /// Only a stream that the launch reads can be resized.
  Expr positionFor(unsigned call, const Variable &parameter) {
    if (parameter.standsFor)
      if (const auto given = chain[{call, parameter.standsFor->argument.value()}].given)
        return positionIn(fused.parameters[*given], parameter.type);
    return makeConvert(positionIn(nullptr, {Scalar::Int, 4}), parameter.type);
  }

  void addMap(unsigned call) {
    Function &element = *kernels[call].element;
    std::vector<Expr> operands;
    for (const Variable *parameter : element.parameters) {
      if (parameter->role == Role::Position) {
        operands.push_back(positionFor(call, *parameter));
        continue;
      }
      const Chain::Argument argument{call, parameter->argument.value()};
      Expr value = valueOf(argument);
      if (parameter->role == Role::Output)
        value = results[argument] =
            b.declare({parameter->name, parameter->type.plain()}, std::move(value));
      operands.push_back(std::move(value));
    }
    b.evaluate(makeCall(element, std::move(operands)));
  }

  void addReduction(unsigned call) {
    fused.combine = kernels[call].combine;
    for (auto [index, parameter] : enumerate(kernels[call].parameters)) {
      if (parameter->role != Role::Input)
        continue;
      parameter->argument.reset();
      b.assign(b.parameter({"operand", parameter->type, Role::Output}), valueOf({call, index}));
    }
  }

  const std::span<const LoweredKernel> kernels;
  const Chain &chain;
  Builder b;
  LoweredKernel fused;
  std::map<Chain::Argument, Expr> results;
};

} // namespace

std::string_view obstacleToFusion(const Function &kernel, const Options &options) {
  if (!kernel.isDefined)
    return "is defined in another file";
  if (options.checked || options.checkNaN)
    return "is built with --checked, which reports faults kernel by kernel";
  if (kernel.groupSize)
    return "runs in groups";
  if (kernel.has(Role::Scatter))
    return "scatters";
  if (kernel.has(Role::Vout))
    return "has a vout parameter";
  if (containsOp(kernel, Op::Printf) || containsOp(kernel, Op::Assert))
    return "calls printf or assert, which report launch by launch";
  if (containsStmt(kernel, StmtKind::Discard))
    return "uses discard";
  if (!kernel.isReduction && !kernel.has(Role::Output))
    return "has no output";
  return options.fuse ? "" : "is translated with -fno-fuse";
}

bool roundsWhenStored(const Type &type) {
  return type.encoding != Encoding::Plain ||
         (type.record && std::ranges::any_of(type.record->fields, [](const Field &field) {
            return roundsWhenStored(field.type);
          }));
}

std::vector<Variable *> parametersOf(std::span<const LoweredKernel> kernels, const Chain &chain,
                                     Module &module) {
  std::vector<Variable *> parameters;
  for (auto [number, origin] : enumerate(chain.parameters)) {
    Variable *parameter = kernels[origin.call].parameters[origin.parameter];
    if (!kernels[origin.call].combine)
      parameter = &module.addVariable(*parameter);
    if (parameter->role == Role::Output && !chain.isStore(number))
      parameter->role = Role::Input;
    parameter->keepsOldValue = false;
    parameter->argument = number;
    parameters.push_back(parameter);
  }
  return parameters;
}

LoweredKernel fuse(std::string name, std::span<const LoweredKernel> kernels, const Chain &chain,
                   Module &module) {
  return Fuser(std::move(name), kernels, chain, module).run();
}

} // namespace brookc::transforms
