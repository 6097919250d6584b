// Loop rerolling. A hash that is written out over uint4 is the same thousands of operations four
// times, and a C++ compiler's time goes with their number. Reals are left alone: their components
// hide each other's latency.

#include "Vectorizer/Phases.h"

#include <map>
#include <unordered_map>
#include <unordered_set>

namespace brookc::vectorizer {
namespace {

constexpr std::size_t shortestRerolledRun = 1000; // In packs.

bool areIsomorphic(const Nodes &pack) {
  const Node &first = *pack.front();
  return !isReal(first.type) && isArithmetic(first) &&
         std::ranges::all_of(pack, [&](const Node *other) { return doAlike(first, *other); });
}

/// Operand number `index` of each.
Nodes operandsOf(const Nodes &pack, std::size_t index) {
  Nodes operands;
  for (const Node *node : pack)
    operands.push_back(node->operands[index]);
  return operands;
}

/// Makes a loop that takes one component of each pack in a round. The values that come in and go
/// out pass along rows of phis, as in a shift register.
class LoopBuilder {
public:
  explicit LoopBuilder(Program &program)
      : program(program), block(add({Kind::Block})), loop(add({Kind::Loop})) {
    block->body = {loop};
  }

  /// The nodes of the packs become the phis of the result.
  Node *build(const std::vector<const Nodes *> &run) {
    for (const Nodes *pack : run) {
      Node copy = *pack->front();
      for (auto [index, operand] : enumerate(copy.operands))
        operand = currentOf(operandsOf(*pack, index));
      current[*pack] = loop->body.emplace_back(add(std::move(copy)));
    }
    for (const Nodes *pack : run) {
      Node *last = current[*pack], *none = literal(last->type, 0);
      Nodes results = shiftRegister(Nodes(pack->size() - 1, none), last);
      results.push_back(last);
      for (auto [node, result] : zip(*pack, results))
        *block->phis.emplace_back(node) = {Kind::Phi, node->type, {result}};
    }

    Nodes isLast(run.front()->size(), literal(Scalar::Bool, 0));
    isLast.back() = literal(Scalar::Bool, 1);
    Node *leave = add({.kind = Kind::Jump, .target = block});
    loop->body.push_back(add({.kind = Kind::If, .operands = {currentOf(isLast)}, .body = {leave}}));
    loop->body.push_back(add({.kind = Kind::Jump, .edge = 1, .target = loop}));
    return block;
  }

private:
  Node *add(Node node) { return &program.nodes.emplace_back(std::move(node)); }

  Node *literal(Scalar type, std::int64_t value) {
    return add({.kind = Kind::Literal, .type = type, .integer = value});
  }

  Nodes shiftRegister(const Nodes &initial, Node *incoming) {
    Nodes phis(initial.size());
    for (std::size_t index = initial.size(); index-- > 0;)
      incoming = phis[index] = add({Kind::Phi, incoming->type, {initial[index], incoming}});
    loop->phis.insert(loop->phis.end(), phis.begin(), phis.end());
    return phis;
  }

  /// The one of `components` that this round is for.
  Node *currentOf(const Nodes &components) {
    if (std::ranges::count(components, components.front()) == std::ssize(components))
      return components.front();
    Node *&known = current[components];
    if (!known)
      known = shiftRegister({components.begin(), components.end() - 1}, components.back()).front();
    return known;
  }

  Program &program;
  Node *block, *loop;
  std::map<Nodes, Node *> current;
};

/// Gathers the packs of one region into runs. What does not depend on a run moves ahead of it.
class Scheduler {
public:
  using Packs = std::unordered_map<const Node *, const Nodes *>;

  Scheduler(Program &program, const Nodes &region)
      : program(program), waiting(region.begin(), region.end()) {}

  /// Nothing, if no run is long enough.
  std::optional<Nodes> schedule(const Nodes &region, const Packs &packOfFirst) {
    for (Node *node : region) {
      if (!waiting.contains(node))
        continue;
      if (const Nodes *pack = lookup(packOfFirst, node); pack && isReady(*pack)) {
        extendRun(*pack);
        continue;
      }
      if (node->target || !node->body.empty() || usesRun(node->operands))
        endRun();
      waiting.erase(node);
      scheduled.push_back(node);
    }
    endRun();
    return hasRerolled ? std::optional(std::move(scheduled)) : std::nullopt;
  }

private:
  bool isReady(const Nodes &pack) const {
    const auto waits = [&](const Node *node) { return waiting.contains(node); };
    return std::ranges::all_of(pack, [&](const Node *node) {
      return waits(node) && std::ranges::none_of(node->operands, waits);
    });
  }

  bool usesRun(const Nodes &operands) const {
    return std::ranges::any_of(operands, [&](const Node *node) { return inRun.contains(node); });
  }

  void extendRun(const Nodes &pack) {
    bool fits = run.empty() || run.front()->size() == pack.size();
    for (std::size_t index = 0; index < pack.front()->operands.size(); ++index) {
      const Nodes operands = operandsOf(pack, index);
      const Nodes *source = lookup(inRun, operands.front());
      fits = fits && (source ? *source == operands : !usesRun(operands));
    }
    if (!fits)
      endRun();
    run.push_back(&pack);
    for (const Node *node : pack) {
      waiting.erase(node);
      inRun[node] = &pack;
    }
  }

  void endRun() {
    if (run.size() >= shortestRerolledRun) {
      scheduled.push_back(LoopBuilder(program).build(run));
      hasRerolled = true;
    } else {
      for (const Nodes *pack : run)
        scheduled.insert(scheduled.end(), pack->begin(), pack->end());
    }
    run.clear();
    inRun = {};
  }

  Program &program;
  std::unordered_set<const Node *> waiting;
  std::vector<const Nodes *> run;
  Packs inRun;
  Nodes scheduled;
  bool hasRerolled = false;
};

void rerollIn(Nodes &region, Program &program, const Scheduler::Packs &packOfFirst) {
  for (Node *node : region)
    rerollIn(node->body, program, packOfFirst);
  if (region.size() > shortestRerolledRun)
    region = Scheduler(program, region).schedule(region, packOfFirst).value_or(region);
}

} // namespace

void rerollComponents(Program &program) {
  Scheduler::Packs packOfFirst;
  for (const Nodes &pack : program.packs)
    if (areIsomorphic(pack))
      packOfFirst[pack.front()] = &pack;
  rerollIn(program.body, program, packOfFirst);
}

} // namespace brookc::vectorizer
