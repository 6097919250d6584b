#include "IR/Places.h"
#include "Transforms/Passes.h"

#include <cmath>
#include <limits>

namespace brookc::transforms {
namespace {

using namespace ir;

constexpr std::int64_t largestInt = std::numeric_limits<std::int32_t>::max();

/// A subscript too large for an int must stay out of range, so it saturates.
Expr toInt(Expr subscript) {
  const Scalar scalar = subscript.type.scalar;
  const bool isLiteral = subscript.op == Op::Literal;
  if (subscript.type.isReal()) {
    if (isLiteral && subscript.real == std::floor(subscript.real) &&
        std::abs(subscript.real) < largestInt)
      return makeInteger(static_cast<std::int64_t>(subscript.real));
    subscript = makeBuiltin("__floor_index", {std::move(subscript)});
  } else if (isLiteral && subscript.integer >= 0 && subscript.integer <= largestInt) {
    return makeInteger(subscript.integer);
  } else if (scalar > Scalar::Int) {
    const Expr lowest = makeInteger(subscript.type.isSigned() ? -largestInt : 0, scalar);
    subscript =
        makeBuiltin("clamp", {std::move(subscript), lowest, makeInteger(largestInt, scalar)});
  }
  return makeConvert(std::move(subscript), Scalar::Int);
}

/// Turns g[p] into g[p.y][p.x].
void splitVectorSubscript(Expr &index, Module &module) {
  Expr vector = std::move(index[1]);
  index.operands.pop_back();
  std::optional<Expr> evaluation;
  if (!isCheapToRepeat(vector)) {
    const Expr temporary = module.addTemporary(vector.type);
    evaluation = makeAssign(temporary, std::exchange(vector, temporary));
  }
  for (unsigned axis = vector.type.width; axis--;)
    index.operands.push_back(makeComponent(vector, axis));
  if (evaluation)
    index[1] = makeExpr(Op::Comma, vector.type.component(), std::move(*evaluation), index[1]);
}

void convert(Expr &index, Module &module) {
  if (index[1].type.isVector())
    splitVectorSubscript(index, module);
  for (Expr &subscript : dropFirst(index.operands))
    subscript = toInt(std::move(subscript));

  if (index[0].op == Op::Index && index[0].type.isArray()) {
    std::vector<Expr> joined = std::move(index[0].operands);
    std::move(index.operands.begin() + 1, index.operands.end(), std::back_inserter(joined));
    index.operands = std::move(joined);
  } else if (index[0].type.isNumeric() && index[1].op == Op::Literal && index[1].integer >= 0 &&
             index[1].integer < index[0].type.width) {
    index = makeComponent(std::move(index[0]), index[1].integer);
  }
}

} // namespace

void convertSubscripts(Function &function, const PassContext &context) {
  forEachExpr(function.body, [&](Expr &expr) {
    if (expr.op == Op::Index)
      convert(expr, context.module);
  });
}

} // namespace brookc::transforms
