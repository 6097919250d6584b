#include "IR/Builder.h"
#include "IR/Effects.h"
#include "Transforms/Passes.h"

namespace brookc::transforms {
namespace {

using namespace ir;

/// Decides the branches whose conditions have become literals.
void foldBranches(Stmt &body) {
  forEachExpr(body, [](Expr &expr) {
    if (expr.op == Op::Select && constantOf(expr[0]))
      expr = Expr(std::move(expr[expr[0].integer ? 1 : 2]));
    else if (expr.op == Op::Not && expr.type == Scalar::Bool)
      expr = !expr[0];
    else if (kindOf(expr.op) == OpKind::Logical && expr.type == Scalar::Bool)
      expr = makeBinary(expr.op, expr[0], expr[1]);
  });
  forEachStmt(body, [](Stmt &stmt) {
    if (stmt.kind != StmtKind::If || !stmt.value || !constantOf(*stmt.value))
      return;
    stmt.body.resize(2);
    stmt = Stmt(std::move(stmt.body[stmt.value->integer ? 0 : 1]));
  });
}

/// The local variable that is all that `stmt` changes, if there is one.
const Variable *soleTargetOf(const Stmt &stmt) {
  const bool assigns =
      stmt.kind == StmtKind::Evaluate && stmt.value && stmt.value->op == Op::Assign;
  const Variable *target = assigns ? rootOf((*stmt.value)[0]) : stmt.variable;
  if (!target || !isOneOf(target->role, {Role::Local, Role::Temporary}))
    return nullptr;
  const Expr *value = assigns ? &(*stmt.value)[1] : stmt.value ? &*stmt.value : nullptr;
  const bool hasEffect =
      value && (isAtomic(value->op) || (value->op == Op::Call && hasEffects(*value->callee)));
  return hasEffect ? nullptr : target;
}

} // namespace

void removeDeadCode(Function &function, const PassContext &) {
  foldBranches(function.body);

  // A variable is live if a statement that is needed mentions it.
  std::unordered_map<const Variable *, std::vector<const Variable *>> mentions;
  forEachStmt(function.body, [&](const Stmt &stmt) {
    std::vector<const Variable *> &list = mentions[soleTargetOf(stmt)];
    for (const std::optional<Expr> *root : {&stmt.value, &stmt.step})
      if (*root)
        forEachNode(**root, [&](const Expr &node) { list.push_back(node.variable); });
    list.push_back(stmt.variable);
  });
  VariableSet live;
  for (std::vector<const Variable *> pending{nullptr}; !pending.empty();) {
    const Variable *next = pending.back();
    pending.pop_back();
    if (live.insert(next).second)
      pending.insert(pending.end(), mentions[next].begin(), mentions[next].end());
  }
  forEachStmt(function.body, [&](Stmt &parent) {
    std::erase_if(parent.body,
                  [&](const Stmt &stmt) { return !live.contains(soleTargetOf(stmt)); });
  });
}

} // namespace brookc::transforms
