#include "Transforms/Cost.h"

#include "Transforms/Guards.h"

namespace brookc::transforms {
namespace {

using namespace ir;

constexpr unsigned libraryCallCost = 12;

std::uint64_t costOf(const Expr &node) {
  if (spellingOf(node.op).empty() && node.op != Op::Select && node.op != Op::CallBuiltin)
    return 0;
  const bool callsLibrary = node.builtin && node.builtin->accuracy != Builtin::Instruction;
  const bool isSlow = callsLibrary || node.op == Op::Divide || node.op == Op::Remainder;
  return node.type.width * (isSlow ? libraryCallCost : 1);
}

struct Estimator {
  std::unordered_map<const Function *, std::uint64_t> costs;
  TripBounds rounds;

  std::uint64_t estimate(const Stmt &stmt) const {
    std::uint64_t cost = 0;
    if (stmt.value)
      forEachNode(*stmt.value,
                  [&](const Expr &node) { cost += costOf(node) + lookup(costs, node.callee); });
    for (const Stmt &inner : stmt.body)
      cost += estimate(inner);
    if (isLoop(stmt))
      cost = rounds.contains(&stmt) ? std::min(cost, unboundedCost) * lookup(rounds, &stmt)
                                    : unboundedCost;
    return std::min(cost, unboundedCost);
  }
};

/// Knows what `function` calls, and those of its loops that constants count.
Estimator estimatorFor(Function &function) {
  Estimator estimator;
  for (Function *reached : reachableFrom(function)) {
    estimator.rounds.merge(tripBoundsOf(*reached));
    const std::uint64_t cost = estimator.estimate(reached->body);
    estimator.costs[reached] = cost;
  }
  return estimator;
}

} // namespace

std::uint64_t estimateCost(const Stmt &stmt) { return Estimator().estimate(stmt); }

std::uint64_t estimateCost(Function &function) { return estimatorFor(function).costs[&function]; }

std::vector<schedule::NestCost>
estimateNestCosts(Function &function, const std::unordered_map<const Stmt *, int> &trips) {
  Estimator outsideLoops = estimatorFor(function);
  for (const Stmt *loop : std::views::keys(trips))
    outsideLoops.rounds[loop] = 0;
  std::vector<schedule::NestCost> costs;
  const auto add = [&](const std::vector<int> &nest, const Stmt &body) {
    costs.push_back({nest, static_cast<unsigned>(outsideLoops.estimate(body))});
  };
  const std::function<void(const Stmt &, std::vector<int>)> visit = [&](const Stmt &stmt,
                                                                        std::vector<int> nest) {
    if (const auto counted = trips.find(&stmt); counted != trips.end()) {
      nest.push_back(counted->second);
      add(nest, stmt.body[0]);
    }
    for (const Stmt &inner : stmt.body)
      visit(inner, nest);
  };
  add({}, function.body);
  visit(function.body, {});
  return costs;
}

} // namespace brookc::transforms
