#include "Vectorizer/Builder.h"

#include "Vectorizer/Vectorizer.h"

#include <bit>

namespace brookc::vectorizer {
namespace {

/// Both arms of a branch are computed if they cost no more than this many sums.
constexpr unsigned mostSpeculated = 24;

unsigned costToSpeculate(const Node &node) {
  constexpr unsigned never = mostSpeculated + 1, slow = mostSpeculated / 2;
  switch (node.kind) {
  case Kind::Operator:
    return !isOneOf(node.op, {Op::Divide, Op::Remainder}) ? 1 : isReal(node.type) ? slow : never;
  case Kind::Intrinsic:
    return node.text == "sqrt" ? slow : 1;
  case Kind::Rotate:
  case Kind::Convert:
  case Kind::Bitcast:
  case Kind::Select:
    return 1;
  default:
    return never;
  }
}

unsigned costToSpeculate(const Nodes &nodes) {
  unsigned cost = 0;
  for (const Node *node : nodes)
    cost += costToSpeculate(*node);
  return cost;
}

void setInScope(const Nodes &nodes, bool isInScope) {
  for (Node *node : nodes)
    node->isInScope = isInScope;
}

} // namespace

void Builder::spend() {
  if (budget-- == 0)
    throw Obstacle("would be too long with its helpers inlined");
}

Node *Builder::create(Node node) {
  if (!node.isLiteral())
    spend();
  node.number = program.nodes.size();
  return &program.nodes.emplace_back(std::move(node));
}

Node *Builder::findOrAdd(Node node, unsigned version, bool isInvariant) {
  Node *&known = numbered[{node.kind, node.type, node.op, node.integer,
                           std::bit_cast<std::uint64_t>(node.real), node.rotation, node.length,
                           node.offset, node.size, node.text, node.operands, version}];
  if (known && known->isInScope)
    return known;
  node.isInvariant = isInvariant;
  known = create(std::move(node));
  (isInvariant ? prologue : current).push_back(known);
  return known;
}

Node *Builder::value(Node node, bool isSpeculatable) {
  const bool isInvariant = isSpeculatable && std::ranges::all_of(node.operands, &Node::isInvariant);
  return findOrAdd(std::move(node), 0, isInvariant);
}

Node *Builder::volatileValue(Node node) { return findOrAdd(std::move(node), memoryVersion, false); }

Node *Builder::effect(Node node) {
  ++memoryVersion;
  return current.emplace_back(create(std::move(node)));
}

Nodes Builder::forEachComponent(std::size_t width,
                                const std::function<Node *(std::size_t)> &compute) {
  Nodes results;
  std::vector<Nodes> packs;
  for (std::size_t component = 0; component < width; ++component) {
    const std::size_t first = program.nodes.size();
    results.push_back(compute(component));
    std::size_t made = 0;
    for (std::size_t number = first; number < program.nodes.size(); ++number) {
      if (program.nodes[number].isLiteral())
        continue;
      packs.resize(std::max(packs.size(), ++made));
      packs[made - 1].push_back(&program.nodes[number]);
    }
  }
  for (Nodes &pack : packs)
    if (width > 1 && pack.size() == width)
      program.packs.push_back(std::move(pack));
  return results;
}

Nodes Builder::regionOf(const Body &body) {
  Nodes outer = std::exchange(current, {});
  body();
  setInScope(current, false);
  return std::exchange(current, std::move(outer));
}

/// Leaves the slots as they were.
Builder::Arm Builder::armOf(const Body &body) {
  Nodes before = slots;
  Nodes nodes = body ? regionOf(body) : Nodes();
  slots.resize(before.size());
  return {std::move(nodes), std::exchange(slots, std::move(before)),
          std::exchange(isReachable, true)};
}

void Builder::splice(const Nodes &nodes) {
  setInScope(nodes, true);
  current.insert(current.end(), nodes.begin(), nodes.end());
}

void Builder::resume(Arm arm) {
  splice(arm.nodes);
  slots = std::move(arm.slots);
  isReachable = arm.isReachable;
}

void Builder::appendIf(Node *condition, Nodes body) {
  effect({.kind = Kind::If, .operands = {condition}, .body = std::move(body)});
}

void Builder::branch(Node *condition, const Body &then, const Body &otherwise) {
  if (condition->isLiteral()) {
    if (const Body &taken = condition->integer ? then : otherwise)
      taken();
    return;
  }
  const std::size_t start = program.nodes.size();
  Arm first = armOf(then), second = armOf(otherwise);
  if (!first.isReachable) {
    appendIf(condition, std::move(first.nodes));
    resume(std::move(second));
  } else if (!second.isReachable) {
    appendIf(negate(condition), std::move(second.nodes));
    resume(std::move(first));
  } else if (costToSpeculate(first.nodes) + costToSpeculate(second.nodes) <= mostSpeculated) {
    splice(first.nodes);
    splice(second.nodes);
    for (std::size_t slot = 0; slot < slots.size(); ++slot)
      slots[slot] = select(condition, first.slots[slot], second.slots[slot]);
  } else {
    block([&](Label &end) {
      end.block->number = start;
      const auto finishArm = [&](Arm &arm) {
        resume(std::move(arm));
        jump(end);
      };
      appendIf(condition, regionOf([&] { finishArm(first); }));
      finishArm(second);
    });
  }
}

void Builder::jump(Label &label) {
  if (!std::exchange(isReachable, false))
    return;
  effect({.kind = Kind::Jump,
          .edge = static_cast<std::int64_t>(label.arrivals.size()),
          .target = label.block});
  label.arrivals.emplace_back(slots.begin(), slots.begin() + label.slotCount);
}

void Builder::join(const Label &label) {
  std::map<Nodes, Node *> phis;
  for (std::size_t slot = 0; slot < slots.size(); ++slot) {
    Node *first = slots[slot] = label.arrivals.front()[slot];
    const bool isFromOutside = first->isInvariant || first->number < label.block->number;
    const auto agrees = [&](const Nodes &arrival) { return arrival[slot] == first; };
    if (isFromOutside && std::ranges::all_of(label.arrivals, agrees))
      continue;
    Nodes incoming;
    for (const Nodes &arrival : label.arrivals)
      incoming.push_back(arrival[slot]);
    Node *&phi = phis[incoming];
    if (!phi)
      phi = label.block->phis.emplace_back(create({Kind::Phi, first->type, std::move(incoming)}));
    slots[slot] = phi;
  }
}

void Builder::block(const std::function<void(Label &)> &body) {
  Label end{create({Kind::Block}), slots.size()};
  Nodes nodes = regionOf([&] {
    body(end);
    jump(end);
  });
  slots.resize(end.slotCount);
  isReachable = !end.arrivals.empty();
  const bool onlyFallsThrough = end.arrivals.size() == 1 && nodes.back()->target == end.block;
  if (onlyFallsThrough) {
    nodes.pop_back();
    slots = std::move(end.arrivals.front());
  }
  if (onlyFallsThrough || !isReachable)
    return splice(nodes);
  end.block->body = std::move(nodes);
  current.push_back(end.block);
  join(end);
}

void Builder::loop(const std::vector<unsigned> &carried, const Body &body) {
  Node *loop = effect({Kind::Loop});
  for (const unsigned slot : carried)
    slots[slot] = loop->phis.emplace_back(create({Kind::Phi, slots[slot]->type, {slots[slot]}}));
  loop->body = regionOf([&] {
    body();
    if (!std::exchange(isReachable, false))
      return;
    effect({.kind = Kind::Jump, .edge = 1, .target = loop});
    for (auto [phi, slot] : zip(loop->phis, carried))
      phi->operands.push_back(slots[slot]);
  });
}

void Builder::finish() {
  program.body = std::move(prologue);
  program.body.insert(program.body.end(), current.begin(), current.end());
}

} // namespace brookc::vectorizer
