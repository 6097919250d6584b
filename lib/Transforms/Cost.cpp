#include "Transforms/Cost.h"

#include "Transforms/AffineWalk.h"

#include "llvm/ADT/STLExtras.h"

namespace brookc::transforms {
namespace {

using namespace ir;

constexpr unsigned libraryCallCost = 12;

std::uint64_t costOf(const Expr &node) {
  if (node.op < Op::Negate || node.op > Op::CallBuiltin)
    return 0;
  const bool callsLibrary =
      node.builtin && node.builtin->body.starts_with("#") &&
      !llvm::is_contained({"fma", "abs", "fabs", "floor", "__floor_index"}, node.builtin->name);
  const bool isSlow = callsLibrary || node.op == Op::Divide || node.op == Op::Remainder;
  return node.type.width * (isSlow ? libraryCallCost : 1);
}

struct Estimator {
  llvm::DenseMap<const Function *, std::uint64_t> costs;
  llvm::DenseMap<const Stmt *, std::uint64_t> rounds;

  std::uint64_t estimate(const Stmt &stmt) const {
    std::uint64_t cost = 0;
    if (stmt.value)
      forEachNode(*stmt.value,
                  [&](const Expr &node) { cost += costOf(node) + costs.lookup(node.callee); });
    for (const Stmt &inner : stmt.body)
      cost += estimate(inner);
    if (stmt.kind == StmtKind::Loop || stmt.kind == StmtKind::DoWhile)
      cost = rounds.contains(&stmt) ? std::min(cost, unboundedCost) * rounds.lookup(&stmt)
                                    : unboundedCost;
    return std::min(cost, unboundedCost);
  }
};

} // namespace

std::uint64_t estimateCost(Function &function) {
  Estimator estimator;
  for (Function *reached : reachableFrom(function)) {
    const auto count = [&](Stmt &loop, const Affine::Term &counter) {
      estimator.rounds[&loop] = counter.values();
    };
    AffineWalk(/*isInterior=*/false).walk(reached->body, {[](Expr &) {}, count});
    const std::uint64_t cost = estimator.estimate(reached->body);
    estimator.costs[reached] = cost;
  }
  return estimator.costs[&function];
}

} // namespace brookc::transforms
