#include "IR/Places.h"
#include "Transforms/AffineWalk.h"
#include "Transforms/Passes.h"

#include "llvm/ADT/STLExtras.h"

namespace brookc::transforms {
namespace {

using namespace ir;

/// Leaves room to add any offset to an int position.
constexpr std::int64_t intPositionLimit = (std::int64_t(1) << 31) - 2 * Affine::limit;

/// Short loops are unrolled, so that their subscripts become constant offsets.
constexpr std::int64_t longestUnrolledLoop = 9;
constexpr std::size_t mostUnrolledNodes = 4000;

Expr makeExact(Op op, Expr left, Expr right) {
  Expr result = makeExpr(op, Scalar::Int, std::move(left), std::move(right));
  result.cannotOverflow = true;
  return result;
}

/// Computes `value` in ints, straight from the position.
Expr rebuild(const Affine &value, Variable &position) {
  Expr offset = makeInteger(value.constant);
  for (const Affine::Term &term : value.terms) {
    Expr counter = makeConvert(makeReference(*term.counter), Scalar::Int);
    offset = makeExact(Op::Add, std::move(offset),
                       makeExact(Op::Multiply, makeInteger(term.factor), std::move(counter)));
  }
  Expr along = makeComponent(makeReference(position), *value.axis);
  return makeExact(Op::Add, makeConvert(std::move(along), Scalar::Int), std::move(offset));
}

void widen(std::vector<Margin> &margins, const Margin &margin) {
  for (Margin &known : margins) {
    if (std::tie(known.parameter, known.gatherAxis, known.positionAxis) !=
        std::tie(margin.parameter, margin.gatherAxis, margin.positionAxis))
      continue;
    known.low = std::min(known.low, margin.low);
    known.high = std::max(known.high, margin.high);
    return;
  }
  margins.push_back(margin);
}

std::size_t unrolledSize(const Stmt &stmt, const llvm::DenseMap<Stmt *, std::int64_t> &rounds) {
  std::size_t size = 1;
  if (stmt.value)
    forEachNode(*stmt.value, [&](const Expr &) { ++size; });
  for (const Stmt &inner : stmt.body)
    size += unrolledSize(inner, rounds);
  return stmt.unroll ? size * rounds.lookup(&stmt) : size;
}

/// Positions are ints in the interior, even where the kernel asked only for indexof(input).
Variable &instanceOf(Function &function, Module &module) {
  for (Variable *parameter : function.parameters)
    if (parameter->role == Role::Position && !parameter->positionOf)
      return *parameter;
  return *function.parameters.emplace_back(
      &module.addVariable({"instance", {Scalar::Int, 4}, Role::Position}));
}

} // namespace

std::optional<Interior> findInterior(const Function &element, Module &module) {
  const auto has = [&](Role role) {
    return llvm::any_of(element.parameters, [&](const Variable *one) { return one->role == role; });
  };
  if (!has(Role::Gather) || !has(Role::Position))
    return std::nullopt;

  Function &function = module.clone(element);
  function.name += "_interior";
  inlineGatherCalls(function, module);
  Variable &position = instanceOf(function, module);
  Interior interior{.element = &function, .positionLimit = intPositionLimit};

  AffineWalk walk(/*knowsPosition=*/true);
  unsigned loadsFreed = 0;
  const auto removeClamps = [&](Expr &index) {
    if (index[0].op != Op::Variable || !isStreamView(index[0]))
      return;
    const unsigned parameter =
        llvm::find(function.parameters, index[0].variable) - function.parameters.begin();
    bool isFreed = false;
    for (unsigned operand = 1; operand < index.operands.size(); ++operand) {
      const auto value = walk.evaluate(index[operand]);
      if (!value || !value->axis)
        continue;
      const unsigned gatherAxis = extentOf(index, operand).integer;
      widen(interior.margins, {parameter, gatherAxis, *value->axis, value->low(), value->high()});
      if (value->passedThroughFloat)
        interior.positionLimit = Affine::limit;
      index[operand] = makeExpr(Op::InRange, Scalar::Int, rebuild(*value, position));
      isFreed = true;
    }
    loadsFreed += !isFreed ? 0 : walk.loopDepth() ? 2 : 1;
  };
  llvm::DenseMap<Stmt *, std::int64_t> rounds;
  walk.walk(function.body,
            {removeClamps, [&](Stmt &loop, auto values) { rounds[&loop] = values; }});
  if (loadsFreed < 2)
    return std::nullopt;

  forEachStmt(function.body, [&](Stmt &loop) {
    loop.unroll = rounds.contains(&loop) && rounds[&loop] <= longestUnrolledLoop;
    loop.unroll = loop.unroll && unrolledSize(loop, rounds) <= mostUnrolledNodes;
  });
  return interior;
}

} // namespace brookc::transforms
