#include "IR/Effects.h"
#include "IR/Places.h"
#include "Transforms/Passes.h"

namespace brookc::transforms {
namespace {

using namespace ir;

/// These keep a deep tree of calls from growing exponentially.
constexpr unsigned mostInlinedCalls = 64;
constexpr std::size_t largestCalleeWithoutGather = 300; // In expression nodes.

bool hasReturn(const Stmt &stmt) {
  return stmt.kind == StmtKind::Return || std::ranges::any_of(stmt.body, hasReturn);
}

bool alwaysReturns(const Stmt &stmt) {
  if (stmt.kind == StmtKind::If)
    return stmt.body.size() == 2 && std::ranges::all_of(stmt.body, alwaysReturns);
  return stmt.kind == StmtKind::Return ||
         (stmt.kind == StmtKind::Block && std::ranges::any_of(stmt.body, alwaysReturns));
}

/// Turns `if (c) return a; rest` into `if (c) result = a; else rest`. False, with `block` spoilt,
/// if some return cannot be made the last thing that runs.
bool removeReturns(Stmt &block, Variable *result) {
  const auto first = std::ranges::find_if(block.body, hasReturn);
  if (first == block.body.end())
    return true;
  std::vector<Stmt> rest(std::move_iterator(first + 1), std::move_iterator(block.body.end()));
  block.body.erase(first + 1, block.body.end());
  Stmt &stmt = block.body.back();
  if (stmt.kind == StmtKind::Return) {
    stmt = result && stmt.value ? makeEvaluate(makeAssign(makeReference(*result), *stmt.value))
                                : makeBlock();
    return true;
  }
  if (stmt.kind == StmtKind::Block) {
    std::ranges::move(rest, std::back_inserter(stmt.body));
    return removeReturns(stmt, result);
  }
  if (stmt.kind != StmtKind::If)
    return false;
  stmt.body.resize(2);
  Stmt &goesOn = stmt.body[alwaysReturns(stmt.body[0])];
  if (!rest.empty() && std::ranges::none_of(stmt.body, alwaysReturns))
    return false;
  std::ranges::move(rest, std::back_inserter(goesOn.body));
  return removeReturns(stmt.body[0], result) && removeReturns(stmt.body[1], result);
}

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
  if (!removeReturns(callee.body, result))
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
  if (Stmt body = function.body; function.result.isVoid() && removeReturns(body, nullptr))
    function.body = std::move(body);
  unsigned budget = mostInlinedCalls;
  inlineInto(function.body, context.module, budget);
}

} // namespace brookc::transforms
