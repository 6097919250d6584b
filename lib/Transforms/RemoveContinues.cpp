#include "IR/Builder.h"
#include "Transforms/Jumps.h"
#include "Transforms/Passes.h"

namespace brookc::transforms {
namespace {

using namespace ir;

std::vector<Stmt>::iterator firstToContinue(Stmt &block) {
  return std::ranges::find_if(block.body,
                              [](const Stmt &stmt) { return jumps(stmt, StmtKind::Continue); });
}

/// Has each `continue` set `isOver`, and what follows it test that. Cases fall through, so in a
/// switch they break instead.
void replaceWithFlag(Stmt &stmt, const Expr &isOver, bool isInSwitch) {
  if (!jumps(stmt, StmtKind::Continue))
    return;
  if (stmt.kind == StmtKind::Continue) {
    stmt = makeBlock({makeEvaluate(makeAssign(isOver, truth(true)))});
    if (isInSwitch)
      stmt.body.push_back({StmtKind::Break});
    return;
  }
  if (stmt.kind == StmtKind::Block && !isInSwitch) {
    const auto rest = firstToContinue(stmt) + 1;
    std::vector<Stmt> skipped;
    std::move(rest, stmt.body.end(), std::back_inserter(skipped));
    stmt.body.erase(rest, stmt.body.end());
    if (!skipped.empty())
      stmt.body.push_back(makeIf(!isOver, std::move(skipped)));
  }
  for (Stmt &inner : stmt.body)
    replaceWithFlag(inner, isOver, isInSwitch || stmt.kind == StmtKind::Switch);
  if (stmt.kind == StmtKind::Switch && isInSwitch)
    stmt = makeBlock({std::move(stmt), makeIf(isOver, {Stmt{StmtKind::Break}})});
}

} // namespace

void removeContinues(Function &function, const PassContext &context) {
  forEachStmt(function.body, [&](Stmt &loop) {
    if (!isLoop(loop) || !jumps(loop.body[0], StmtKind::Continue))
      return;
    if (Stmt body = loop.body[0]; removeJumps(body, StmtKind::Continue)) {
      loop.body[0] = std::move(body);
      return;
    }
    Variable &isOver = context.module.addVariable({generated("is_over"), Scalar::Bool});
    loop.body[0].body.insert(firstToContinue(loop.body[0]), makeDeclare(isOver));
    replaceWithFlag(loop.body[0], makeReference(isOver), /*isInSwitch=*/false);
  });
}

} // namespace brookc::transforms
