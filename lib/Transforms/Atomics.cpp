#include "Transforms/Atomics.h"

#include "IR/Places.h"

#include <utility>

namespace brookc::transforms {

using namespace ir;

static bool accumulates(const Expr &expr) {
  return isAtomic(expr.op) && expr.type.isVoid() &&
         !isOneOf(expr.op, {Op::AtomicExch, Op::AtomicCAS});
}

bool dependsOnOrder(Function &function) {
  bool depends = false;
  // A callee's parameter may be any array, and null stands for that.
  std::vector<std::pair<const Variable *, Op>> earlier;
  for (const Function *reached : reachableFrom(function))
    forEachExpr(reached->body, [&](const Expr &expr) {
      if (!isAtomic(expr.op) || !isPublic(expr[0]))
        return;
      const Variable *array = reached == &function ? rootOf(expr[0]) : nullptr;
      depends |= !accumulates(expr) || expr[0].type.isReal();
      for (const auto &[other, op] : earlier)
        depends |= op != expr.op && (!other || other == array);
      earlier.emplace_back(array, expr.op);
    });
  return depends;
}

std::optional<Op> accumulationInto(const Variable &array, const Function &function) {
  std::vector<Op> atomics;
  std::size_t mentions = 0;
  forEachExpr(function.body, [&](const Expr &expr) {
    mentions += expr.op == Op::Variable && expr.variable == &array;
    if (accumulates(expr) && expr[0].op == Op::Index && expr[0][0].variable == &array)
      atomics.push_back(expr.op);
  });
  if (atomics.empty() || std::cmp_not_equal(std::ranges::count(atomics, atomics[0]), mentions))
    return std::nullopt;
  return atomics[0];
}

std::map<unsigned, Op> findAccumulations(const Function &function) {
  std::map<unsigned, Op> found;
  for (const Variable *scatter : function.parameters)
    if (scatter->role == Role::Scatter && scatter->type.element().isScalar())
      if (const std::optional<Op> atomic = accumulationInto(*scatter, function))
        found[scatter->argument.value()] = *atomic;
  return found;
}

Expr identityOf(Op accumulation, Scalar scalar) {
  if (scalar == Scalar::Float)
    return makeReal(-0.0);
  const std::int64_t least = scalar == Scalar::Int ? INT32_MIN : 0;
  return makeInteger(accumulation == Op::AtomicMax   ? least
                     : accumulation == Op::AtomicMin ? ~least
                     : accumulation == Op::AtomicAnd ? -1
                                                     : 0,
                     scalar);
}

} // namespace brookc::transforms
