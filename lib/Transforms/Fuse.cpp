#include "Transforms/Fuse.h"

#include "IR/Effects.h"

#include <map>

namespace brookc::transforms {
namespace {

using namespace ir;

std::string nameOf(const Chain &chain) {
  constexpr unsigned longestListed = 3;
  std::string name = chain.stages.front().kernel->name;
  if (chain.stages.size() > longestListed)
    return name + "_through_" + chain.stages.back().kernel->name;
  for (const Chain::Stage &stage : dropFirst(chain.stages))
    name += "_then_" + stage.kernel->name;
  return name;
}

class Fuser {
public:
  Fuser(const Chain &chain, Module &module)
      : chain(chain), module(module), fused(module.functions.emplace_back()) {}

  Fusion run() {
    fused.name = nameOf(chain);
    fused.location = chain.stages.front().kernel->location;
    fused.isDefined = fused.hasHostEntry = true;
    fusion.fused = &fused;
    for (auto [call, stage] : enumerate(chain.stages)) {
      fusion.calls.push_back(stage.kernel);
      if (!stage.kernel->isReduction)
        addMap(call);
    }
    addStores();
    if (chain.stages.back().kernel->isReduction)
      addReduction(chain.stages.size() - 1);
    return std::move(fusion);
  }

private:
  /// A stream's element as it stands between two stages.
  struct Element {
    Variable *value = nullptr; ///< An Input of the fused kernel, or a stage's result.
    Fusion::Argument origin;
  };

  const Variable &parameterOf(Fusion::Argument argument) const {
    return *chain.stages[argument.call].kernel->parameters[argument.parameter];
  }
  unsigned streamOf(Fusion::Argument argument) const {
    return chain.stages[argument.call].streams[argument.parameter];
  }
  void append(Stmt stmt) { fused.body.body.push_back(std::move(stmt)); }

  Variable &addParameter(Variable &parameter, Fusion::Argument argument) {
    fused.parameters.push_back(&parameter);
    fusion.arguments.push_back(argument);
    return parameter;
  }
  Variable &addParameter(Fusion::Argument argument, Role role) {
    Variable &parameter = module.addVariable(parameterOf(argument));
    parameter.role = role;
    return addParameter(parameter, argument);
  }

  /// Links `argument` to the earlier one for the same stream, and gives the element they share.
  const Element *link(Fusion::Argument argument) {
    const auto known = elements.find(streamOf(argument));
    if (known == elements.end() ||
        parameterOf(known->second.origin).type != parameterOf(argument).type)
      return nullptr;
    fusion.links.push_back({known->second.origin, argument});
    return &known->second;
  }

  /// What the stream behind `argument` holds when its stage starts.
  Expr load(Fusion::Argument argument) {
    const Variable &parameter = parameterOf(argument);
    if (const Element *element = link(argument))
      return makeReference(*element->value, parameter.location);
    if (parameter.role == Role::Output && chain.zeroed.contains(streamOf(argument)))
      return makeExpr(Op::Zero, parameter.type.plain());
    Variable &input = addParameter(argument, Role::Input);
    elements.try_emplace(streamOf(argument), Element{&input, argument});
    return makeReference(input, parameter.location);
  }

  void addMap(unsigned call) {
    Function &kernel = *chain.stages[call].kernel;
    Expr invocation{Op::Call, kernel.result, {}, kernel.location};
    invocation.callee = &kernel;
    std::vector<Element> results;
    for (auto [index, parameter] : enumerate(kernel.parameters)) {
      const Fusion::Argument argument{call, static_cast<unsigned>(index)};
      if (parameter->role == Role::Input) {
        invocation.operands.push_back(load(argument));
      } else if (parameter->role == Role::Output) {
        std::optional<Expr> oldValue;
        if (keepsOldValue(kernel, *parameter))
          oldValue = load(argument);
        else
          link(argument);
        Variable &result = module.addVariable(
            {parameter->name, parameter->type.plain(), Role::Local, parameter->location});
        append(makeDeclare(result, std::move(oldValue)));
        results.push_back({&result, argument});
        invocation.operands.push_back(makeReference(result));
      } else {
        invocation.operands.push_back(makeReference(addParameter(argument, parameter->role)));
      }
    }
    append(makeEvaluate(std::move(invocation)));
    for (const Element &result : results)
      elements[streamOf(result.origin)] = result;
  }

  void addStores() {
    for (const auto &[stream, element] : elements)
      if (element.value->role == Role::Local && !chain.dead.contains(stream))
        append(makeEvaluate(makeAssign(makeReference(addParameter(element.origin, Role::Output)),
                                       makeReference(*element.value))));
  }

  void addReduction(unsigned call) {
    Function &reducer = module.clone(*chain.stages[call].kernel);
    reducer.hasHostEntry = false;
    fused.reducer = &reducer;
    fused.isReduction = true;
    for (auto [index, parameter] : enumerate(reducer.parameters)) {
      const Fusion::Argument argument{call, static_cast<unsigned>(index)};
      if (parameter->role != Role::Input) {
        addParameter(*parameter, argument);
        continue;
      }
      fused.reducedValue = &module.addVariable({"operand", parameter->type, Role::Output});
      append(makeEvaluate(
          makeAssign(makeReference(*fused.reducedValue), makeReference(*link(argument)->value))));
    }
  }

  const Chain &chain;
  Module &module;
  Function &fused;
  Fusion fusion;
  std::map<unsigned, Element> elements;
};

} // namespace

std::string_view obstacleToFusion(const Function &kernel, const Options &options) {
  const auto has = [&](Role role) {
    return std::ranges::any_of(kernel.parameters,
                               [&](const Variable *parameter) { return parameter->role == role; });
  };
  if (!kernel.isDefined)
    return "is defined in another file";
  if (options.checked || options.checkNaN)
    return "is built with --checked, which reports faults kernel by kernel";
  if (kernel.groupSize)
    return "runs in groups";
  if (has(Role::Scatter))
    return "scatters";
  if (has(Role::Vout))
    return "has a vout parameter";
  if (containsOp(kernel, Op::Printf) || containsOp(kernel, Op::Assert))
    return "calls printf or assert, which report launch by launch";
  if (containsStmt(kernel, StmtKind::Discard))
    return "uses discard";
  if (!kernel.isReduction && !has(Role::Output))
    return "has no output";
  return {};
}

bool roundsWhenStored(const Type &type) {
  return type.encoding != Encoding::Plain ||
         (type.record && std::ranges::any_of(type.record->fields, [](const Field &field) {
            return roundsWhenStored(field.type);
          }));
}

Fusion fuse(const Chain &chain, Module &module) { return Fuser(chain, module).run(); }

} // namespace brookc::transforms
