#include "IR/Builder.h"
#include "Transforms/Passes.h"
#include "Transforms/Slices.h"

namespace brookc::transforms {
namespace {

using namespace ir;

bool isEndless(const Stmt &loop) {
  if (!isLoop(loop) || !loop.value)
    return isLoop(loop);
  const Expr &test = loop.value->op == Op::Convert ? (*loop.value)[0] : *loop.value;
  return constantOf(test).value_or(0) != 0;
}

/// Whether it is `if (test) break;`.
bool isExit(const Stmt &stmt) {
  return stmt.kind == StmtKind::If && stmt.body.size() == 1 && stmt.body[0].body.size() == 1 &&
         stmt.body[0].body[0].kind == StmtKind::Break;
}

/// Whether the last statement's test can stand after the body.
bool canTestLast(const Stmt &loop) {
  const std::vector<Stmt> &body = loop.body[0].body;
  bool can = !loop.step;
  forEachNode(body.back().value.value(), [&](const Expr &node) {
    can &= !node.variable || std::ranges::count(body, node.variable, &Stmt::variable) == 0;
  });
  return can;
}

} // namespace

void rotateLoops(Function &function, const PassContext &) {
  forEachStmt(function.body, [](Stmt &loop) {
    if (loop.kind == StmtKind::DoWhile)
      std::ranges::move(takeEffects(loop.value.value()), std::back_inserter(loop.body[0].body));
    if (!isEndless(loop) || loop.body[0].body.empty())
      return;
    std::vector<Stmt> &body = loop.body[0].body;
    const bool testsFirst = isExit(body.front());
    if (!testsFirst && !(isExit(body.back()) && canTestLast(loop)))
      return;
    const auto exit = testsFirst ? body.begin() : body.end() - 1;
    loop.kind = testsFirst ? StmtKind::Loop : StmtKind::DoWhile;
    loop.value = !std::move(exit->value).value();
    body.erase(exit);
  });
}

} // namespace brookc::transforms
