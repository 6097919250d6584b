#include "IR/Effects.h"
#include "IR/Places.h"
#include "Transforms/Jumps.h"
#include "Transforms/Passes.h"

namespace brookc::transforms {
namespace {

using namespace ir;

/// These keep a deep tree of calls from growing exponentially.
constexpr unsigned mostInlinedCalls = 64;
constexpr std::size_t largestCalleeWithoutGather = 300; // In expression nodes.

bool isWorthInlining(const Expr &call) {
  // The subscripts of a row or an element would be evaluated again at each use.
  for (auto [parameter, argument] : zip(call.callee->parameters, call.operands))
    if (parameter->isByReference() && !isCheapToRepeat(argument))
      return false;
  return std::ranges::any_of(call.operands, isStreamView) ||
         countNodes(call.callee->body) <= largestCalleeWithoutGather;
}

/// The call that is all that `stmt` evaluates, if there is one.
Expr *callIn(Stmt &stmt) {
  if (!stmt.value || (stmt.kind != StmtKind::Evaluate && stmt.kind != StmtKind::Declare))
    return nullptr;
  Expr &call = stmt.value->op == Op::Assign ? (*stmt.value)[1] : *stmt.value;
  return call.op == Op::Call ? &call : nullptr;
}

/// The statements that stand for `call`, which becomes the callee's result.
std::optional<std::vector<Stmt>> expand(Expr &call, Module &module) {
  Function &callee = module.clone(*call.callee);
  Variable *result = call.type.isVoid() ? nullptr : &module.addVariable({"result", call.type});
  if (!removeJumps(callee.body, StmtKind::Return, result))
    return std::nullopt;

  std::vector<Stmt> statements;
  std::unordered_map<const Variable *, Expr> places;
  for (auto [parameter, argument] : zip(callee.parameters, call.operands)) {
    const bool isConstant = argument.op == Op::Variable && argument.type.isStruct() &&
                            argument.variable->role == Role::Constant;
    if (parameter->isByReference() ||
        (isConstant && !hasEffects(callee) && !mayWrite(callee, *parameter))) {
      places[parameter] = std::move(argument);
    } else {
      *parameter = {parameter->name, parameter->type};
      statements.push_back(makeDeclare(*parameter, std::move(argument)));
    }
  }
  forEachExpr(callee.body, [&](Expr &expr) {
    const auto place = places.find(expr.variable);
    if (place != places.end() && expr.op == Op::Variable)
      expr = place->second;
    else if (place != places.end())
      expr.variable = place->second.variable;
  });
  if (result)
    statements.push_back(makeDeclare(*result));
  statements.push_back(std::move(callee.body));
  call = result ? makeReference(*result) : Expr();
  return statements;
}

void inlineInto(Stmt &parent, Module &module, unsigned &budget) {
  for (std::size_t index = 0; index < parent.body.size();) {
    Stmt &stmt = parent.body[index];
    Expr *call = budget && parent.kind == StmtKind::Block ? callIn(stmt) : nullptr;
    auto statements = call && isWorthInlining(*call) ? expand(*call, module) : std::nullopt;
    if (!statements) {
      inlineInto(parent.body[index++], module, budget);
      continue;
    }
    --budget;
    if (stmt.kind == StmtKind::Declare || call != &stmt.value.value())
      statements->push_back(std::move(stmt));
    parent.body.insert(parent.body.erase(parent.body.begin() + index),
                       std::move_iterator(statements->begin()),
                       std::move_iterator(statements->end()));
  }
}

} // namespace

void inlineCalls(Function &function, const PassContext &context) {
  if (Stmt body = function.body; function.result.isVoid() && removeJumps(body, StmtKind::Return))
    function.body = std::move(body);
  unsigned budget = mostInlinedCalls;
  inlineInto(function.body, context.module, budget);
}

} // namespace brookc::transforms
