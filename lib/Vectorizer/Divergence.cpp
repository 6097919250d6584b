// Divergence analysis, with affine strides. It starts from "all is uniform", and repeats until
// nothing more is found to vary.

#include "Vectorizer/Phases.h"

#include <unordered_map>

namespace brookc::vectorizer {
namespace {

using Stride = std::optional<std::int32_t>;

Stride meet(Stride a, Stride b) { return a == b ? a : std::nullopt; }

/// Of a 32-bit integer whose operands all have strides. These wrap as the values do.
Stride affineStride(const Node &node) {
  if (node.kind == Kind::Convert)
    return node[0].stride;
  if (node.kind == Kind::Select)
    return node[0].isUniform() ? meet(node[1].stride, node[2].stride) : std::nullopt;
  if (node.kind != Kind::Operator)
    return std::nullopt;
  const std::uint32_t left = node[0].stride.value(), right = node[1].stride.value();
  if (node.op == Op::Add || node.op == Op::Subtract)
    return node.op == Op::Add ? left + right : left - right;
  if (node[1].isLiteral() && (node.op == Op::Multiply || node.op == Op::ShiftLeft))
    return node.op == Op::Multiply ? left * node[1].integer : left << node[1].integer;
  return std::nullopt;
}

Stride strideOf(const Node &node) {
  if (node.kind == Kind::Lane)
    return 1;
  if (std::ranges::all_of(node.operands, &Node::isUniform))
    return 0;
  const bool mayBeAffine = isOneOf(node.type, {Scalar::Int, Scalar::UInt}) &&
                           std::ranges::none_of(node.operands, &Node::isVarying);
  return mayBeAffine ? affineStride(node) : std::nullopt;
}

class Analysis {
public:
  void run(const Nodes &body) {
    visit(body);
    isFirstPass = false;
    do
      visit(body);
    while (std::exchange(hasChanged, false));
  }

private:
  template <class Value> void update(Value &known, Value found) {
    hasChanged |= std::exchange(known, found) != found;
  }

  /// Whether some lanes may be waiting inside the constructs from number `depth` inwards.
  bool partsFrom(std::size_t depth) const {
    return std::ranges::any_of(dropFirst(enclosing, depth), [](const Node *construct) {
      return construct->kind == Kind::If ? !(*construct)[0].isUniform() : construct->isDivergent;
    });
  }

  void visitJump(Node &block) {
    const std::size_t depth = depths.at(&block);
    for (Node *inner : dropFirst(enclosing, depth + 1))
      inner->isBypassed = true;
    update(block.isDivergent, partsFrom(depth));
  }

  /// An instance needs an array of its own unless all make the same stores.
  void visitStore(const Node &store) {
    Node &array = store[0][0];
    if (array.kind == Kind::Array && (strideOf(store) != 0 || partsFrom(depths.at(&array))))
      update(array.stride, Stride());
  }

  void visitConstruct(Node &construct) {
    const auto joinPhis = [&](std::size_t operands) {
      for (Node *phi : construct.phis) {
        Stride stride = construct.isDivergent ? std::nullopt : (*phi)[0].stride;
        for (const Node *operand : phi->operands | std::views::take(operands))
          stride = meet(stride, operand->stride);
        update(phi->stride, stride);
      }
    };
    if (construct.kind == Kind::Loop)
      joinPhis(isFirstPass ? 1 : 2);
    depths[&construct] = enclosing.size();
    enclosing.push_back(&construct);
    visit(construct.body);
    enclosing.pop_back();
    if (construct.kind == Kind::Block)
      joinPhis(INT32_MAX);
  }

  void visit(const Nodes &region) {
    for (Node *node : region) {
      if (isOneOf(node->kind, {Kind::If, Kind::Block, Kind::Loop}))
        visitConstruct(*node);
      else if (node->kind == Kind::Jump && node->target->kind == Kind::Block)
        visitJump(*node->target);
      else if (node->kind == Kind::Array)
        depths[node] = enclosing.size();
      else if (node->kind == Kind::Store)
        visitStore(*node);
      else if (!node->isVarying())
        update(node->stride, strideOf(*node));
    }
  }

  Nodes enclosing;
  std::unordered_map<const Node *, std::size_t> depths;
  bool isFirstPass = true, hasChanged = false;
};

} // namespace

void analyzeDivergence(Program &program) { Analysis().run(program.body); }

} // namespace brookc::vectorizer
