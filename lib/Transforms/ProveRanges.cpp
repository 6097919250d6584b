#include "IR/Effects.h"
#include "IR/Places.h"
#include "Transforms/AffineWalk.h"
#include "Transforms/Passes.h"

namespace brookc::transforms {
namespace {

using namespace ir;

/// The `i = i + 1` of `for (; i < n; i = i + 1)` cannot wrap, unless the body changes `i`.
void markStep(Stmt &loop) {
  if (loop.kind != StmtKind::Loop || !loop.value || !loop.step || loop.step->op != Op::Assign)
    return;
  const Expr &counter = (*loop.step)[0];
  Expr &sum = (*loop.step)[1];
  const Expr &test = *loop.value;
  const bool approaches = (sum.op == Op::Add && test.op == Op::Less) ||
                          (sum.op == Op::Subtract && test.op == Op::Greater);
  sum.cannotOverflow |= approaches && counter.op == Op::Variable &&
                        counter.variable->role == Role::Local && areEqual(sum[0], counter) &&
                        areEqual(test[0], counter) && sum[1].op == Op::Literal &&
                        sum[1].integer == 1 && !writesIn(loop.body[0]).contains(counter.variable);
}

} // namespace

void proveRanges(Function &function, const PassContext &) {
  AffineWalk walk(/*isInterior=*/false);
  const auto markSubscripts = [&](Expr &index) {
    if (!index[0].type.isArray() || isStreamView(index[0]))
      return;
    for (unsigned operand = 1; operand < index.operands.size(); ++operand) {
      Expr &subscript = index[operand];
      const auto value = walk.evaluate(subscript);
      if (!value || value->low() < 0 || value->high() >= extentOf(index, operand).integer)
        continue;
      forEachNode(subscript, [](Expr &node) { node.cannotOverflow = node.type.isScalar(); });
      subscript = makeExpr(Op::InRange, Scalar::Int, std::move(subscript));
    }
  };
  const auto markCountedStep = [](Stmt &loop, const Affine::Term &) {
    if (loop.step)
      (*loop.step)[1].cannotOverflow = true;
  };
  walk.walk(function.body, {markSubscripts, markCountedStep});
  forEachStmt(function.body, markStep);
}

} // namespace brookc::transforms
