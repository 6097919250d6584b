#include "Vectorizer/Phases.h"

namespace brookc::vectorizer {
namespace {

bool isWideVector(const Node *node) { return node->isVarying() && sizeOf(node->type) == 8; }

/// Compilers split a vector that is twice as long as a register well for integer arithmetic, and
/// for nothing that involves a mask.
bool needsWideLanes(const Node &node) {
  if (node.kind == Kind::Store)
    return node.size == 8 && !(node[0].isUniform() && node[1].isUniform());
  if (node.type == Scalar::Bool)
    return std::ranges::any_of(node.operands, isWideVector);
  return isWideVector(&node) &&
         (node.type == Scalar::Double || !isOneOf(node.kind, {Kind::Operator, Kind::Convert}));
}

bool isScattered(const Node &address) {
  return address[0].kind == Kind::Argument && !address.isUniform() && !isContiguous(address);
}

} // namespace

VectorLoop vectorize(const Entry &entry) {
  Program program = scalarize(entry);
  removeDeadNodes(program);
  rerollComponents(program);
  removeDeadNodes(program);
  analyzeDivergence(program);
  program.isComponentwise = isComponentwise(program);

  VectorLoop loop{.body = predicate(program), .frameScalars = program.frameScalars};
  forEachNode(program.body, [&](const Node &node) {
    loop.instructions += !node.isLiteral();
    if (needsWideLanes(node))
      loop.laneBytes = 8;
    if (node.kind == Kind::Address && isScattered(node)) {
      ++loop.scatteredAccesses;
      loop.offsetUnit = std::min(loop.offsetUnit ? loop.offsetUnit : 8, offsetUnitOf(node));
    }
  });
  return loop;
}

} // namespace brookc::vectorizer
