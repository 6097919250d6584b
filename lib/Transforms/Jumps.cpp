#include "Transforms/Jumps.h"

#include "IR/Builder.h"
#include "IR/Effects.h"

namespace brookc::transforms {

using namespace ir;

bool jumps(const Stmt &stmt, StmtKind kind) {
  if (isLoop(stmt) ? kind != StmtKind::Return
                   : stmt.kind == StmtKind::Switch && kind == StmtKind::Break)
    return false;
  return stmt.kind == kind ||
         std::ranges::any_of(stmt.body, [&](const Stmt &inner) { return jumps(inner, kind); });
}

bool hasLoop(const Function &function) {
  return containsStmt(function, StmtKind::Loop) || containsStmt(function, StmtKind::DoWhile);
}

static bool alwaysJumps(const Stmt &stmt, StmtKind kind) {
  const auto always = [&](const Stmt &inner) { return alwaysJumps(inner, kind); };
  if (stmt.kind == StmtKind::If)
    return stmt.body.size() == 2 && std::ranges::all_of(stmt.body, always);
  return stmt.kind == kind ||
         (stmt.kind == StmtKind::Block && std::ranges::any_of(stmt.body, always));
}

bool removeJumps(Stmt &block, StmtKind kind, Variable *result) {
  const auto first =
      std::ranges::find_if(block.body, [&](const Stmt &stmt) { return jumps(stmt, kind); });
  if (first == block.body.end())
    return true;
  std::vector<Stmt> rest(std::move_iterator(first + 1), std::move_iterator(block.body.end()));
  block.body.erase(first + 1, block.body.end());
  Stmt &stmt = block.body.back();
  if (stmt.kind == kind) {
    stmt = result
               ? makeEvaluate(makeAssign(makeReference(*result), stmt.value.value_or(truth(true))))
               : makeBlock();
    return true;
  }
  if (stmt.kind == StmtKind::Block) {
    std::ranges::move(rest, std::back_inserter(stmt.body));
    return removeJumps(stmt, kind, result);
  }
  if (stmt.kind != StmtKind::If)
    return false;
  stmt.body.resize(2);
  const bool thenJumps = alwaysJumps(stmt.body[0], kind);
  if (!rest.empty() && !thenJumps && !alwaysJumps(stmt.body[1], kind))
    return false;
  std::ranges::move(rest, std::back_inserter(stmt.body[thenJumps].body));
  return removeJumps(stmt.body[0], kind, result) && removeJumps(stmt.body[1], kind, result);
}

} // namespace brookc::transforms
