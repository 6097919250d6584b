#include "Transforms/LocalizeTables.h"

#include <algorithm>
#include <map>
#include <set>

namespace brookc::transforms {
namespace {

using namespace ir;

bool holdsVectorOfThree(const Type &type) {
  return type.width == 3 ||
         (type.record && std::ranges::any_of(type.record->fields, [](const Field &field) {
            return holdsVectorOfThree(field.type);
          }));
}

/// Those tables, the array parameters that are given them, and whatever else those are given, since
/// a parameter has one address space.
std::set<Variable *> findMoved(const std::set<Function *> &functions) {
  std::set<Variable *> moved;
  const auto visit = [&](const Expr &expr) {
    if (const Variable *table = expr.variable; table && table->role == Role::Global &&
                                               !table->type.isNumeric() &&
                                               holdsVectorOfThree(table->type))
      moved.insert(expr.variable);
    for (std::size_t index = 0; expr.callee && index < expr.operands.size(); ++index) {
      Variable *parameter = expr.callee->parameters[index];
      Variable *argument = rootOf(expr[index]);
      if (parameter->home == Role::Global &&
          (moved.contains(parameter) || moved.contains(argument)))
        moved.insert({parameter, argument});
    }
  };
  for (std::size_t before = -1; before != moved.size();) {
    before = moved.size();
    for (const Function *function : functions)
      forEachExpr(function->body, visit);
  }
  return moved;
}

void declareCopies(Function &function, const std::set<Variable *> &moved, Module &module) {
  std::map<const Variable *, Variable *> copies;
  std::vector<Stmt> declarations;
  forEachExpr(function.body, [&](Expr &expr) {
    if (!moved.contains(expr.variable) || expr.variable->role != Role::Global)
      return;
    const Variable &table = *expr.variable;
    Variable *&copy = copies[&table];
    if (!copy) {
      copy = &module.addVariable({table.name, table.type.plain(), Role::Local, table.location});
      declarations.push_back(makeDeclare(*copy, table.initializer));
    }
    expr.variable = copy;
  });
  std::vector<Stmt> &body = function.body.body;
  body.insert(body.begin(), declarations.begin(), declarations.end());
}

} // namespace

void localizeTables(const std::vector<Function *> &roots, Module &module) {
  std::set<Function *> functions;
  for (Function *root : roots)
    for (Function *function : reachableFrom(*root))
      functions.insert(function);
  const std::set<Variable *> moved = findMoved(functions);
  for (Variable *variable : moved)
    variable->home = Role::Local;
  for (Function *function : functions)
    declareCopies(*function, moved, module);
}

} // namespace brookc::transforms
