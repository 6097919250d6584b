#include "IR/Places.h"
#include "Transforms/Passes.h"

namespace brookc::transforms {
namespace {

using namespace ir;

void bound(Expr &expr);

/// Calls `handle(subscript, extent)` for each subscript of `index` that may be out of range.
template <class Handle> void forEachUnproven(Expr &index, Handle handle) {
  if (index[0].variable && index[0].variable->role == Role::Buffer)
    return;
  for (unsigned operand = 1; operand < index.operands.size(); ++operand) {
    Expr &subscript = index[operand];
    bound(subscript);
    Expr extent = extentOf(index, operand);
    if (subscript.op == Op::InRange)
      subscript = Expr(std::move(subscript[0]));
    else if (subscript.op != Op::Literal || extent.op != Op::Literal || subscript.integer < 0 ||
             subscript.integer >= extent.integer)
      handle(subscript, std::move(extent));
  }
}

void clamp(Expr &subscript, Expr extent) {
  if (subscript.op == Op::Literal && extent.op == Op::Literal)
    subscript = makeInteger(subscript.integer < 0 ? 0 : extent.integer - 1);
  else
    subscript = makeBuiltin("__clamp_index", {std::move(subscript), std::move(extent)});
}

/// No target can subscript a vector, so each component gets a store of its own.
Expr storeByComponent(const Expr &assign) {
  const Expr &target = assign[0];
  Expr stores{Op::Comma};
  for (unsigned component = 0; component < target[0].type.width; ++component)
    stores.operands.push_back(
        makeExpr(Op::When, {}, makeExpr(Op::Equal, Scalar::Bool, target[1], makeInteger(component)),
                 makeAssign(makeComponent(target[0], component), assign[1])));
  return stores;
}

void guard(Expr &store) {
  std::optional<Expr> inside;
  const auto require = [&](Expr &subscript, Expr extent) {
    Expr test = makeRangeTest(subscript, extent);
    inside = inside ? makeExpr(Op::And, Scalar::Bool, std::move(*inside), std::move(test)) : test;
    // The store is then dead, but a compiler would still warn of its subscript.
    if (subscript.op == Op::Literal && extent.op == Op::Literal)
      clamp(subscript, std::move(extent));
  };
  for (Expr *part = &store[0]; part->op != Op::Variable; part = &(*part)[0])
    if (part->op == Op::Index)
      forEachUnproven(*part, require);
  for (Expr &value : dropFirst(store.operands))
    bound(value);
  if (inside)
    store = makeGuarded(std::move(*inside), std::move(store));
}

void bound(Expr &expr) {
  if (expr.op == Op::Assign && expr[0].op == Op::Index && expr[0][0].type.isNumeric())
    expr = storeByComponent(expr);

  if (isStore(expr.op)) {
    guard(expr);
  } else if (expr.op == Op::Index && expr[0].type.isArray()) {
    bound(expr[0]);
    forEachUnproven(expr, clamp);
  } else {
    for (Expr &operand : expr.operands)
      bound(operand);
  }
}

} // namespace

void boundSubscripts(Function &function, const PassContext &) { forEachRoot(function.body, bound); }

} // namespace brookc::transforms
