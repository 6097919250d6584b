#include "Transforms/Uniformity.h"

#include "Transforms/Jumps.h"

namespace brookc::transforms {

using namespace ir;

/// Whether a Break or a Continue in it belongs to it, or to a loop around it.
static bool hasJumps(const Stmt &stmt) {
  return std::ranges::any_of(stmt.body, [](const Stmt &inner) {
    return jumps(inner, StmtKind::Break) || jumps(inner, StmtKind::Continue);
  });
}

Uniformity::Uniformity(const Function &function) {
  for (const Variable *parameter : function.parameters)
    if (!isOneOf(parameter->role, {Role::Constant, Role::Gather, Role::Origin, Role::Array}))
      varying.insert(parameter);
  for (std::size_t known = 0; known != varying.size();) {
    known = varying.size();
    propagate(function.body);
  }
}

bool Uniformity::varies(const Expr &expr) const {
  return varies(expr.variable) ||
         std::ranges::any_of(expr.operands, [&](const Expr &operand) { return varies(operand); });
}

bool Uniformity::varies(const Stmt &stmt) const {
  return headVaries(stmt) || varies(stmt.variable) ||
         std::ranges::any_of(stmt.body, [&](const Stmt &inner) { return varies(inner); });
}

bool Uniformity::isUniform(const Stmt &stmt) const {
  return stmt.kind == StmtKind::Block ||
         ((stmt.kind == StmtKind::If || isLoop(stmt)) && !headVaries(stmt) && !hasJumps(stmt));
}

bool Uniformity::headVaries(const Stmt &stmt) const {
  return (stmt.value && varies(*stmt.value)) || (stmt.step && varies(*stmt.step));
}

void Uniformity::propagate(const Stmt &stmt) {
  if (isUniform(stmt)) {
    for (const Stmt &inner : stmt.body)
      propagate(inner);
  } else if (varies(stmt)) {
    varying.merge(writesIn(stmt));
    if (stmt.variable)
      varying.insert(stmt.variable);
  }
}

} // namespace brookc::transforms
