#include "Transforms/Jumps.h"
#include "Transforms/Passes.h"

namespace brookc::transforms {

using namespace ir;

void removeContinues(Function &function, const PassContext &) {
  forEachStmt(function.body, [](Stmt &loop) {
    if (!isLoop(loop) || !jumps(loop.body[0], StmtKind::Continue))
      return;
    if (Stmt body = loop.body[0]; removeJumps(body, StmtKind::Continue))
      loop.body[0] = std::move(body);
  });
}

} // namespace brookc::transforms
