#include "Transforms/Passes.h"

namespace brookc::transforms {
namespace {

using namespace ir;

bool holdsVectorOfThree(const Type &type) {
  return type.width == 3 ||
         (type.record && std::ranges::any_of(type.record->fields, [](const Field &field) {
            return holdsVectorOfThree(field.type);
          }));
}

bool isTable(const Variable *variable) {
  return variable && variable->role == Role::Global && !variable->type.isNumeric();
}

void localize(Function &function, Module &module) {
  for (Variable *parameter : function.parameters)
    if (parameter->home == Role::Global)
      parameter->home = Role::Local;
  std::unordered_map<Variable *, Variable *> locals;
  std::vector<Stmt> declarations;
  forEachExpr(function.body, [&](Expr &expr) {
    if (!isTable(expr.variable))
      return;
    const Variable &table = *expr.variable;
    Variable *&local = locals[expr.variable];
    if (!local) {
      local = &module.addVariable({table.name, table.type.plain(), Role::Local, table.location});
      declarations.push_back(makeDeclare(*local, table.initializer));
    }
    expr.variable = local;
  });
  function.body.body.insert(function.body.body.begin(), declarations.begin(), declarations.end());
}

} // namespace

/// One helper may be given several tables, so all of them move if any must.
void localizeTables(std::span<Function *> roots, const PassContext &context) {
  if (!context.options.localizeTables)
    return;
  const std::vector<Function *> functions = reachableFrom(roots);
  bool isNeeded = false;
  for (const Function *function : functions)
    forEachExpr(function->body, [&](const Expr &expr) {
      isNeeded |= isTable(expr.variable) && holdsVectorOfThree(expr.variable->type);
    });
  if (isNeeded)
    for (Function *function : functions)
      localize(*function, context.module);
}

} // namespace brookc::transforms
