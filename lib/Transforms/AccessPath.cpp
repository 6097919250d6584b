#include "Transforms/AccessPath.h"

#include "IR/Places.h"

#include <algorithm>
#include <map>
#include <utility>

namespace brookc::transforms {

using namespace ir;

namespace {

/// Whether `place` is at a constant offset in a variable that is no stream.
bool hasConstantOffset(const Expr &place) {
  if (place.op == Op::Variable)
    return !place.variable->isStreamArray();
  if (place.op == Op::Swizzle || (place.op == Op::Index && !place[0].type.isArray()))
    return false;
  for (std::size_t operand = 1; operand < place.operands.size(); ++operand) {
    const Expr &subscript = place[operand];
    if (subscript.op != Op::Literal || !subscript.type.isInteger() || subscript.integer < 0 ||
        subscript.integer >= place[0].type.extents[operand - 1])
      return false;
  }
  return hasConstantOffset(place[0]);
}

void extractArguments(Expr &place, std::vector<Expr> &arguments) {
  const auto extract = [&](Expr &part) {
    arguments.push_back(std::exchange(part, Expr{Op::Zero, part.type}));
  };
  if (isAddressable(place))
    return extract(place);
  extractArguments(place[0], arguments);
  std::for_each(place.operands.begin() + 1, place.operands.end(), extract);
}

} // namespace

bool isAddressable(const Expr &place) {
  if (place.type.isArray())
    return place.op == Op::Variable || hasConstantOffset(place);
  return homeOf(place) == Role::Local && hasConstantOffset(place);
}

AccessPath::AccessPath(Expr place, std::vector<Expr> &arguments) : shape(std::move(place)) {
  extractArguments(shape, arguments);
}

Expr AccessPath::follow(const std::vector<Variable *> &parameters) const {
  Expr place = shape;
  auto parameter = parameters.begin();
  forEachNode(place, [&](Expr &node) {
    if (node.op == Op::Zero)
      node = makeReference(**parameter++);
  });
  return place;
}

void boxSharedArguments(Function &function, Module &module) {
  std::map<const Variable *, Variable *> boxes;
  forEachExpr(function.body, [&](const Expr &call) {
    for (std::size_t index = 0; call.op == Op::Call && index < call.operands.size(); ++index) {
      const Variable *root = rootOf(call[index]);
      if (!call.callee->parameters[index]->isByReference() || root->role != Role::Shared ||
          root->type.isArray() || boxes.contains(root))
        continue;
      boxes[root] = &module.addVariable(*root);
      boxes[root]->type.extents = {1};
    }
  });
  forEachStmt(function.body, [&](Stmt &stmt) {
    if (boxes.contains(stmt.variable))
      stmt.variable = boxes[stmt.variable];
  });
  forEachExpr(function.body, [&](Expr &expr) {
    if (boxes.contains(expr.variable))
      expr = makeExpr(Op::Index, expr.type, makeReference(*boxes[expr.variable], expr.location),
                      makeInteger(0));
  });
}

} // namespace brookc::transforms
