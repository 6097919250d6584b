#include "Vectorizer/Phases.h"

#include <unordered_set>

namespace brookc::vectorizer {

static void sweep(Nodes &region, const std::unordered_set<const Node *> &live) {
  std::erase_if(region, [&](const Node *node) { return !live.contains(node); });
  for (Node *node : region) {
    sweep(node->phis, live);
    sweep(node->body, live);
  }
}

void removeDeadNodes(Program &program) {
  Nodes pending;
  forEachNode(program.body, [&](Node &node) {
    if (isOneOf(node.kind,
                {Kind::Store, Kind::Barrier, Kind::If, Kind::Block, Kind::Loop, Kind::Jump}))
      pending.push_back(&node);
  });
  std::unordered_set<const Node *> live;
  while (!pending.empty()) {
    const Node *node = pending.back();
    pending.pop_back();
    if (live.insert(node).second)
      pending.insert(pending.end(), node->operands.begin(), node->operands.end());
  }
  sweep(program.body, live);
}

} // namespace brookc::vectorizer
