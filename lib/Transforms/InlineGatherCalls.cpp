#include "IR/Effects.h"
#include "IR/Places.h"
#include "Transforms/Passes.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/STLExtras.h"

namespace brookc::transforms {
namespace {

using namespace ir;

/// Keeps a deep tree of calls from growing exponentially.
constexpr unsigned mostInlinedCalls = 64;

bool hasSingleExit(const Function &function) {
  bool returnsEarly = false;
  forEachStmt(function.body, [&](const Stmt &stmt) {
    returnsEarly |= stmt.kind == StmtKind::Return && &stmt != &function.body.body.back();
  });
  return !returnsEarly;
}

/// The call that is all that `stmt` evaluates, if it is worth inlining and can be.
Expr *inlinableCallIn(Stmt &stmt) {
  if (!stmt.value || (stmt.kind != StmtKind::Evaluate && stmt.kind != StmtKind::Declare))
    return nullptr;
  Expr &call = stmt.value->op == Op::Assign ? (*stmt.value)[1] : *stmt.value;
  if (call.op != Op::Call || llvm::none_of(call.operands, isStreamView))
    return nullptr;
  // The subscripts of a row would be evaluated again at each use.
  const auto isRow = [](const Expr &argument) {
    return argument.type.isArray() && argument.op != Op::Variable;
  };
  return llvm::none_of(call.operands, isRow) && hasSingleExit(*call.callee) ? &call : nullptr;
}

/// The statements that stand for `call`, which becomes the callee's result.
std::vector<Stmt> expand(Expr &call, Module &module) {
  Function &callee = module.clone(*call.callee);
  std::vector<Stmt> statements;
  llvm::DenseMap<const Variable *, Expr> places;
  for (auto [parameter, argument] : llvm::zip(callee.parameters, call.operands)) {
    const bool isConstant =
        argument.op == Op::Variable && argument.variable->role == Role::Constant;
    if (parameter->isByReference() || (isConstant && !mayWrite(callee, *parameter))) {
      places[parameter] = std::move(argument);
    } else {
      parameter->role = Role::Local;
      statements.push_back(makeDeclare(*parameter, std::move(argument)));
    }
  }
  forEachExpr(callee.body, [&](Expr &expr) {
    if (expr.op == Op::Variable && places.contains(expr.variable))
      expr = places[expr.variable];
  });
  llvm::move(callee.body.body, std::back_inserter(statements));

  call = Expr{Op::Zero, call.type};
  if (!statements.empty() && statements.back().kind == StmtKind::Return) {
    call = statements.back().value.value_or(call);
    statements.pop_back();
  }
  return statements;
}

void inlineInto(Stmt &parent, Module &module, unsigned &budget) {
  for (std::size_t index = 0; index < parent.body.size();) {
    Stmt &stmt = parent.body[index];
    Expr *call = budget && parent.kind == StmtKind::Block ? inlinableCallIn(stmt) : nullptr;
    if (!call) {
      inlineInto(parent.body[index++], module, budget);
      continue;
    }
    --budget;
    const bool usesResult = stmt.kind == StmtKind::Declare || call != &*stmt.value;
    std::vector<Stmt> statements = expand(*call, module);
    if (usesResult)
      statements.push_back(std::move(stmt));
    parent.body.insert(parent.body.erase(parent.body.begin() + index),
                       std::move_iterator(statements.begin()),
                       std::move_iterator(statements.end()));
  }
}

} // namespace

void inlineGatherCalls(Function &function, Module &module) {
  unsigned budget = mostInlinedCalls;
  inlineInto(function.body, module, budget);
}

} // namespace brookc::transforms
