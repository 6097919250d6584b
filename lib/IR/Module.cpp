#include "IR/Module.h"

#include <array>

namespace brookc::ir {
namespace {

void collectCallees(Function &function, std::unordered_set<Function *> &seen,
                    std::vector<Function *> &order) {
  if (!seen.insert(&function).second)
    return;
  forEachExpr(function.body, [&](Expr &expr) {
    if (expr.op == Op::Call)
      collectCallees(*expr.callee, seen, order);
  });
  order.push_back(&function);
}

} // namespace

Function &Module::clone(const Function &function) {
  Function &copy = functions.emplace_back(function);
  std::unordered_map<Variable *, Variable *> copies;
  auto rebind = [&](Variable *&variable) {
    if (!variable || variable->role == Role::Global || variable->role == Role::Shared)
      return;
    Variable *&own = copies[variable];
    if (!own)
      own = &addVariable(*variable);
    variable = own;
  };
  for (Variable *&parameter : copy.parameters) {
    rebind(parameter);
    rebind(parameter->standsFor);
  }
  forEachStmt(copy.body, [&](Stmt &stmt) { rebind(stmt.variable); });
  forEachExpr(copy.body, [&](Expr &expr) { rebind(expr.variable); });
  return copy;
}

Stmt Module::clone(Stmt stmt) {
  std::unordered_map<Variable *, Variable *> copies;
  forEachStmt(stmt, [&](Stmt &inner) {
    if (Variable *declared = inner.variable)
      inner.variable = copies[declared] = &addVariable(*declared);
  });
  forEachExpr(stmt, [&](Expr &expr) {
    if (Variable *copy = lookup(copies, expr.variable))
      expr.variable = copy;
  });
  return stmt;
}

void substitute(Expr &expr, const Variable &variable, const Expr &value) {
  forEachNode(expr, [&](Expr &node) {
    if (node.op == Op::Variable && node.variable == &variable)
      node = value;
  });
}

void substitute(Stmt &stmt, const Variable &variable, const Expr &value) {
  forEachRoot(stmt, [&](Expr &root) { substitute(root, variable, value); });
}

bool mentions(const Expr &expr, const Variable &variable) {
  return expr.variable == &variable || std::ranges::any_of(expr.operands, [&](const Expr &operand) {
           return mentions(operand, variable);
         });
}

Expr makeCall(Function &callee, std::vector<Expr> arguments) {
  Expr call{Op::Call, callee.result, std::move(arguments)};
  call.callee = &callee;
  return call;
}

std::size_t countNodes(const Stmt &stmt) {
  std::size_t count = 0;
  forEachExpr(stmt, [&](const Expr &) { ++count; });
  return count;
}

Stmt makeBlock(std::vector<Stmt> body) { return {.body = std::move(body)}; }

Stmt makeDeclare(Variable &variable, std::optional<Expr> value) {
  return {.kind = StmtKind::Declare,
          .location = variable.location,
          .value = std::move(value),
          .variable = &variable};
}

Stmt makeEvaluate(Expr value) {
  return {.kind = StmtKind::Evaluate, .location = value.location, .value = std::move(value)};
}

Stmt makeIf(Expr condition, std::vector<Stmt> body) {
  Stmt stmt{.kind = StmtKind::If, .location = condition.location, .value = std::move(condition)};
  stmt.body.push_back(makeBlock(std::move(body)));
  return stmt;
}

std::vector<Function *> reachableFrom(std::span<Function *const> functions) {
  std::unordered_set<Function *> seen;
  std::vector<Function *> order;
  for (Function *function : functions)
    collectCallees(*function, seen, order);
  return order;
}

std::vector<Function *> reachableFrom(Function &function) {
  return reachableFrom(std::array{&function});
}

} // namespace brookc::ir
