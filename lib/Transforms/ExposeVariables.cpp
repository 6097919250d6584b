#include "Transforms/Passes.h"

namespace brookc::transforms {

using namespace ir;

static std::vector<Variable *> variablesOf(Function &function) {
  std::vector<Variable *> variables = function.parameters;
  forEachStmt(function.body, [&](const Stmt &stmt) {
    if (stmt.variable)
      variables.push_back(stmt.variable);
  });
  return variables;
}

/// The operand of a reduction belongs to no one instance.
static void addInstance(Function &function, const PassContext &context) {
  const auto isInstance = [](const Variable *parameter) {
    return parameter->role == Role::Position && !parameter->standsFor;
  };
  if (function.location && !function.isReduction &&
      std::ranges::none_of(function.parameters, isInstance))
    function.parameters.push_back(
        &context.module.addVariable({"instance", {Scalar::Int, 4}, Role::Position}));
  passPositions(function, context);
}

void exposeVariables(std::span<Function *> roots, const PassContext &context) {
  if (!context.options.debug)
    return;
  const std::vector<Function *> functions = reachableFrom(roots);
  std::unordered_set<std::string> usersNames;
  for (Function *function : functions) {
    addInstance(*function, context);
    for (const Variable *variable : variablesOf(*function))
      if (variable->location)
        usersNames.insert(variable->name);
  }
  for (Function *function : functions) {
    if (usersNames.contains(function->name))
      function->name += "_kernel";
    for (Variable *variable : variablesOf(*function)) {
      const bool isShown = variable->location || (variable->role == Role::Position &&
                                                  !usersNames.contains(variable->name));
      if (!isShown && !isGenerated(variable->name))
        variable->name = generated(variable->name);
    }
  }
}

} // namespace brookc::transforms
