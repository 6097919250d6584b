#include "IR/Builder.h"
#include "Transforms/Passes.h"

namespace brookc::transforms {

using namespace ir;

void hoistShared(Function &kernel, const PassContext &context) {
  if (!kernel.groupSize)
    return;
  // For each function, the shared variables that its last parameters stand for.
  std::unordered_map<const Function *, std::vector<const Variable *>> hoisted;
  for (Function *function : reachableFrom(kernel)) {
    std::vector<const Variable *> &own = hoisted[function];
    const std::size_t first = function->parameters.size();
    const auto parameterFor = [&](const Variable *shared) {
      const std::size_t number = std::ranges::find(own, shared) - own.begin();
      if (number == own.size()) {
        own.push_back(shared);
        Variable &parameter = context.module.addVariable({.name = shared->name,
                                                          .type = shared->type.plain(),
                                                          .role = Role::Array,
                                                          .location = shared->location,
                                                          .home = Role::Shared});
        if (!parameter.type.isArray())
          parameter.type.extents = {1};
        function->parameters.push_back(&parameter);
      }
      return makeReference(*function->parameters[first + number]);
    };
    forEachExpr(function->body, [&](Expr &expr) {
      if (expr.op == Op::Variable && expr.variable->role == Role::Shared)
        expr =
            expr.type.isArray() ? parameterFor(expr.variable) : at(parameterFor(expr.variable), 0);
      else if (expr.op == Op::Call)
        for (const Variable *shared : hoisted[expr.callee])
          expr.operands.push_back(parameterFor(shared));
    });
    forEachStmt(function->body, [](Stmt &parent) {
      std::erase_if(parent.body, [](const Stmt &stmt) {
        return stmt.variable && stmt.variable->role == Role::Shared;
      });
    });
  }
}

} // namespace brookc::transforms
