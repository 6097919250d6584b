#include "IR/Verifier.h"

#include "IR/Effects.h"

namespace brookc::ir {
namespace {

bool allHaveType(std::span<const Expr> operands, const Type &type) {
  return std::ranges::all_of(operands, [&](const Expr &operand) { return operand.type == type; });
}

bool isArithmetic(const Type &type) { return type.isNumeric() && type.scalar >= Scalar::Int; }

const char *checkCall(const Expr &call) {
  if (call.operands.size() != call.callee->parameters.size())
    return "a call has the wrong number of arguments";
  for (auto [parameter, argument] : zip(call.callee->parameters, call.operands))
    if (!parameter->type.isArray() && parameter->type.plain() != argument.type)
      return "an argument does not have its parameter's type";
  return nullptr;
}

const char *check(const Expr &expr) {
  const auto require = [](bool holds, const char *broken) { return holds ? nullptr : broken; };
  if (isNumericOperator(expr.op))
    return require(isArithmetic(expr.type) && allHaveType(expr.operands, expr.type),
                   "arithmetic mixes types, or has fewer than 32 bits");
  if (isComparison(expr.op))
    return require(expr[0].type == expr[1].type &&
                       expr.type == (expr[0].type.isVector() ? expr[0].type : Scalar::Bool),
                   "a comparison mixes types");
  if (isAtomic(expr.op))
    return require(expr.operands.size() == (expr.op == Op::AtomicCAS ? 3 : 2) && rootOf(expr[0]) &&
                       allHaveType(expr.operands, expr[0].type),
                   "an atomic's operands do not fit it");
  switch (expr.op) {
  case Op::Literal:
    return require(expr.type.isScalar(), "a literal is not a scalar");
  case Op::Swizzle:
    return require(expr[0].type.isVector() && expr.components.size() == expr.type.width,
                   "a swizzle does not fit its types");
  case Op::Convert:
    return require(expr.type.isNumeric() && expr[0].type.isNumeric(),
                   "a conversion is not numeric");
  case Op::Not:
  case Op::And:
  case Op::Or:
    return require((expr.type == Scalar::Bool || expr.type.isVector()) &&
                       allHaveType(expr.operands, expr.type),
                   "a logical operator mixes types");
  case Op::Select:
    return require(allHaveType(dropFirst(expr.operands), expr.type) &&
                       (expr[0].type == Scalar::Bool || expr[0].type.width == expr.type.width),
                   "a selection mixes types");
  case Op::CallBuiltin:
    return require(expr.operands.size() == expr.builtin->arity &&
                       allHaveType(expr.operands, expr[0].type),
                   "a built-in's operands do not fit it");
  case Op::Assign:
    return require(rootOf(expr[0]) && allHaveType(expr.operands, expr.type),
                   "an assignment mixes types, or its target is no place");
  case Op::Call:
    return checkCall(expr);
  default:
    return nullptr;
  }
}

const char *check(const Stmt &stmt) {
  const bool tests = isOneOf(stmt.kind, {StmtKind::If, StmtKind::Loop, StmtKind::DoWhile});
  if (tests && stmt.value && stmt.value->type != Scalar::Bool)
    return "a condition is not a bool";
  if (tests && (stmt.body.empty() || stmt.body.back().kind != StmtKind::Block))
    return "a body is not a block";
  if (stmt.variable && stmt.value && stmt.value->type != stmt.variable->type.plain())
    return "an initializer does not have its variable's type";
  return nullptr;
}

/// A Temporary needs no declaration until effects are sequenced.
const Variable *findOutOfScope(const Stmt &stmt, VariableSet &visible) {
  const Variable *stray = nullptr;
  if (stmt.variable)
    visible.insert(stmt.variable);
  for (const std::optional<Expr> *root : {&stmt.value, &stmt.step})
    if (*root)
      forEachNode(**root, [&](const Expr &node) {
        if (node.variable && !visible.contains(node.variable) &&
            !isOneOf(node.variable->role, {Role::Global, Role::Temporary}))
          stray = node.variable;
      });
  for (const Stmt &inner : stmt.body)
    stray = stray ? stray : findOutOfScope(inner, visible);
  for (const Stmt &inner : stmt.body)
    visible.erase(inner.variable);
  return stray;
}

} // namespace

std::string verify(const Function &function) {
  VariableSet visible(function.parameters.begin(), function.parameters.end());
  if (const Variable *stray = findOutOfScope(function.body, visible))
    return "'" + stray->name + "' is used outside its scope";
  const char *broken = nullptr;
  const auto visit = [&](const auto &node) { broken = broken ? broken : check(node); };
  forEachExpr(function.body, visit);
  forEachStmt(function.body, visit);
  return broken ? broken : "";
}

} // namespace brookc::ir
