// A thread that waits for each gather in turn leaves the GPU idle. In an unrolled loop, the device
// compiler can start the gathers of several rounds at once.

#include "IR/Effects.h"
#include "IR/Places.h"
#include "Transforms/Passes.h"

#include <bit>

namespace brookc::transforms {
namespace {

using namespace ir;

/// An unrolled loop has up to this many gathers, and expression nodes.
constexpr std::size_t mostGathers = 16, mostNodes = 1600;

/// No gather can move above a jump, another loop or a scatter.
bool isStraight(const Stmt &body) {
  bool isStraight = true;
  forEachStmt(body, [&](const Stmt &stmt) {
    isStraight &= !isLoop(stmt) && !isOneOf(stmt.kind, {StmtKind::Break, StmtKind::Return});
  });
  return isStraight && std::ranges::none_of(writesIn(body), &Variable::isStreamArray);
}

} // namespace

void unrollLoops(Function &function, const PassContext &context) {
  if (!context.assumptions.hasLongLoop)
    return;
  forEachStmt(function.body, [&](Stmt &loop) {
    if (loop.kind != StmtKind::Loop || loop.unroll != Unroll::Freely || !isStraight(loop.body[0]))
      return;
    std::size_t gathers = 0;
    forEachExpr(
        loop, [&](const Expr &expr) { gathers += expr.op == Op::Index && isStreamView(expr[0]); });
    const std::size_t rounds =
        gathers ? std::min(mostGathers / gathers, mostNodes / countNodes(loop)) : 0;
    if (rounds > 1)
      loop.unrolledRounds = std::bit_floor(rounds);
  });
}

} // namespace brookc::transforms
