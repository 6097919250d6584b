#include "IR/Effects.h"
#include "IR/Places.h"
#include "Transforms/Jumps.h"
#include "Transforms/Passes.h"

namespace brookc::transforms {
namespace {

using namespace ir;

/// These keep a deep tree of calls from growing exponentially.
constexpr unsigned mostInlinedCalls = 64;
/// In expression nodes. In a loop, what a callee assigns would seem to tie the rounds together.
constexpr std::size_t largestCalleeWithoutGather = 300, largestAssigningCalleeInLoop = 1500;

bool isWorthInlining(const Expr &call, bool isInLoop) {
  // The subscripts of a row or an element would be evaluated again at each use.
  for (auto [parameter, argument] : zip(call.callee->parameters, call.operands))
    if (parameter->isByReference() && !isCheapToRepeat(argument))
      return false;
  return std::ranges::any_of(call.operands, isStreamView) ||
         countNodes(call.callee->body) <= (isInLoop && hasEffects(*call.callee)
                                               ? largestAssigningCalleeInLoop
                                               : largestCalleeWithoutGather);
}

/// The first call in `expr` that is always made, and can be made before the rest. Once effects are
/// sequenced, only a statement's last call has any.
Expr *firstCallIn(Expr &expr, bool isInLoop) {
  const bool isConditional = isOneOf(expr.op, {Op::Select, Op::And, Op::Or, Op::When, Op::Comma});
  for (Expr &operand : std::span(expr.operands).first(isConditional ? 1 : expr.operands.size()))
    if (Expr *call = firstCallIn(operand, isInLoop))
      return call;
  return expr.op == Op::Call && isWorthInlining(expr, isInLoop) ? &expr : nullptr;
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

void inlineInto(Stmt &parent, Module &module, unsigned &budget, bool isInLoop = false) {
  for (std::size_t index = 0; index < parent.body.size();) {
    Stmt &stmt = parent.body[index];
    const bool mayInline = budget && parent.kind == StmtKind::Block && stmt.value && !isLoop(stmt);
    Expr *call = mayInline ? firstCallIn(*stmt.value, isInLoop) : nullptr;
    auto statements = call ? expand(*call, module) : std::nullopt;
    if (!statements) {
      inlineInto(stmt, module, budget, isInLoop || isLoop(stmt));
      ++index;
      continue;
    }
    --budget;
    if (stmt.kind != StmtKind::Evaluate || call != &stmt.value.value())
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
