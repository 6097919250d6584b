#include "Analysis/Dataflow.h"

#include "llvm/ADT/STLExtras.h"

namespace brookc::analysis {
namespace {

/// The reachable blocks in reverse post-order, in which a forward problem converges fastest.
std::vector<unsigned> orderBlocks(const Flow &flow) {
  std::vector<unsigned> order;
  llvm::BitVector seen(flow.blocks.size());
  std::vector<std::pair<unsigned, unsigned>> path{{flow.entry, 0}};
  seen.set(flow.entry);
  while (!path.empty()) {
    const unsigned block = path.back().first, edge = path.back().second++;
    const auto &successors = flow.blocks[block].successors;
    if (edge == successors.size()) {
      order.push_back(block);
      path.pop_back();
    } else if (!seen[successors[edge]]) {
      seen.set(successors[edge]);
      path.emplace_back(successors[edge], 0);
    }
  }
  std::reverse(order.begin(), order.end());
  return order;
}

} // namespace

llvm::BitVector solve(const Flow &flow, const Problem &problem,
                      llvm::function_ref<void(const Event &, const llvm::BitVector &)> visit) {
  const bool isForward = problem.direction == Direction::Forward;
  std::vector<unsigned> order = orderBlocks(flow);
  std::vector<llvm::SmallVector<unsigned, 2>> next(flow.blocks.size());
  for (unsigned block : order)
    for (unsigned successor : flow.blocks[block].successors)
      next[isForward ? block : successor].push_back(isForward ? successor : block);
  if (!isForward)
    std::reverse(order.begin(), order.end());

  std::vector<llvm::BitVector> arriving(flow.blocks.size(), llvm::BitVector(problem.bitCount));
  const auto cross = [&](unsigned block, bool hasConverged) {
    llvm::BitVector bits = arriving[block];
    const std::vector<Event> &events = flow.blocks[block].events;
    for (std::size_t i = 0; i < events.size(); ++i) {
      const Event &event = events[isForward ? i : events.size() - 1 - i];
      if (hasConverged)
        visit(event, bits);
      problem.step(event, bits);
    }
    return bits;
  };

  for (bool changed = true; std::exchange(changed, false);) {
    for (unsigned block : order) {
      const llvm::BitVector leaving = cross(block, false);
      for (unsigned target : next[block]) {
        changed |= leaving.test(arriving[target]);
        arriving[target] |= leaving;
      }
    }
  }
  for (unsigned block : order)
    cross(block, true);
  return arriving[isForward ? flow.exit : flow.entry];
}

} // namespace brookc::analysis
