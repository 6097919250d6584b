#include "IR/Builder.h"
#include "IR/Places.h"
#include "Transforms/Atomics.h"
#include "Transforms/Passes.h"

namespace brookc::transforms {

using namespace ir;

static void redirect(Expr &atomic, Variable &copy) {
  const Expr &element = atomic[0];
  Expr bin = makeInteger(0), isInside = truth(true);
  for (unsigned operand = 1; operand < element.operands.size(); ++operand) {
    const Expr extent = extentOf(element, operand);
    const bool isProven = element[operand].op == Op::InRange;
    const Expr &subscript = isProven ? element[operand][0] : element[operand];
    if (!isProven)
      isInside = isInside && makeRangeTest(subscript, extent);
    bin = bin * extent + subscript;
  }
  atomic[0] = within(makeReference(copy), std::move(bin));
  if (!constantOf(isInside))
    atomic = makeGuarded(std::move(isInside), std::move(atomic));
}

void privatizeScatters(Function &function, const PassContext &context) {
  // Optimising can leave others that only accumulate, but those may be larger than a copy. It can
  // also remove a scatter's last atomic.
  for (const unsigned argument : context.schedule->privatized) {
    Variable *scatter = *std::ranges::find(function.parameters, argument, &Variable::argument);
    if (!accumulationInto(*scatter, function))
      continue;
    Variable &copy = context.module.addVariable({.name = generated(scatter->name + "_copy"),
                                                 .type = scatter->type.element(),
                                                 .role = Role::Array,
                                                 .home = Role::Shared,
                                                 .standsFor = scatter});
    copy.type.extents = {context.schedule->bins};
    function.parameters.push_back(&copy);
    forEachExpr(function.body, [&](Expr &expr) {
      if (isAtomic(expr.op) && rootOf(expr[0]) == scatter)
        redirect(expr, copy);
    });
  }
}

} // namespace brookc::transforms
