// Parts one expression into the effects that it has, in Brook's order, and a value that has none.
#pragma once

#include "IR/Module.h"

namespace brookc::transforms {

class EffectOrder {
public:
  /// Each is an Assign, Call, Printf, Fault, Push, Barrier or atomic with no effects in its
  /// operands, or a When of more steps.
  using Steps = std::vector<ir::Expr>;

  explicit EffectOrder(ir::Module &module) : module(module) {}

  /// Appends the effects of `expr` to `steps`, and gives what to evaluate after them.
  ir::Expr value(ir::Expr expr, Steps &steps);
  /// As `value`, for the whole value of a variable, which may be a call with effects.
  ir::Expr initializer(ir::Expr expr, Steps &steps);
  /// Appends the effects of an expression whose value is not used.
  void effects(ir::Expr expr, Steps &steps);
  /// Appends a store, for a place and a value that have no effects. An array is stored only as
  /// its initializer, while it is still zero.
  void store(ir::Expr place, ir::Expr value, Steps &steps);

private:
  bool hasEffects(const ir::Function &function);
  bool changesVariables(const ir::Expr &expr);
  ir::Expr spill(ir::Expr value, Steps &steps);
  void pin(ir::Expr &place, Steps &steps);
  void nameSubscripts(ir::Expr &target, Steps &steps);
  void orderOperands(ir::Expr &expr, Steps &steps, bool isPlace = false);
  ir::Expr assign(ir::Expr expr, Steps &steps, bool isUsed);
  ir::Expr call(ir::Expr expr, Steps &steps, bool isUsed);
  ir::Expr atomic(ir::Expr expr, Steps &steps, bool isUsed);
  ir::Expr conditional(ir::Expr expr, Steps &steps);

  ir::Module &module;
  std::unordered_map<const ir::Function *, bool> effectsOfCalls;
};

} // namespace brookc::transforms
