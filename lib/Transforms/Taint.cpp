#include "Transforms/Taint.h"

#include "Support/Ranges.h"

#include <utility>

namespace brookc::transforms {

using namespace ir;

void Taint::solve(std::span<Function *const> functions) {
  while (std::exchange(hasGrown, false))
    for (const Function *function : functions)
      propagate(function->body, *function, {});
}

Taint::Sources Taint::heldBy(const void *holder) const { return lookup(held, holder); }

void Taint::add(const void *holder, Sources sources) {
  hasGrown |= (sources & ~held[holder]) != 0;
  held[holder] |= sources;
}

void Taint::assign(const Expr &place, Sources sources) {
  if (const Variable *root = rootOf(place); root && !root->isStreamArray())
    add(root, sources);
}

void Taint::propagate(const Expr &expr, const Tests &tests) {
  if (expr.op == Op::Assign)
    assign(expr[0], chosen(expr[1], tests));
  if (expr.op != Op::Call)
    return;
  for (auto [parameter, argument] : zip(expr.callee->parameters, expr.operands)) {
    add(parameter, of(argument));
    if (parameter->isByReference())
      assign(argument, heldBy(parameter));
  }
}

void Taint::propagate(const Stmt &stmt, const Function &function, Tests tests) {
  for (const std::optional<Expr> *root : {&stmt.value, &stmt.step})
    if (*root)
      forEachNode(**root, [&](const Expr &expr) { propagate(expr, tests); });
  if (stmt.value && stmt.kind == StmtKind::Declare)
    add(stmt.variable, of(*stmt.value));
  if (stmt.value && stmt.kind == StmtKind::Return)
    add(&function, chosen(*stmt.value, tests));
  if (isLoop(stmt))
    tests.clear();
  if (stmt.value && stmt.kind == StmtKind::If && isRelevant(*stmt.value))
    tests.push_back(&*stmt.value);
  for (const Stmt &inner : stmt.body)
    propagate(inner, function, tests);
}

} // namespace brookc::transforms
