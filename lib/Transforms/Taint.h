// A flow-insensitive taint analysis, across calls. A subclass says what taints an expression.
#pragma once

#include "IR/Module.h"

#include <unordered_map>

namespace brookc::transforms {

class Taint {
public:
  /// A set of the subclass's bits.
  using Sources = unsigned;
  using Tests = std::vector<const ir::Expr *>;

  virtual ~Taint() = default;

  /// Propagates to a fixed point. `functions` must include all that they call.
  void solve(std::span<ir::Function *const> functions);
  virtual Sources of(const ir::Expr &expr) const = 0;

protected:
  /// Whether the test of an `if` can taint what is assigned or returned under it.
  virtual bool isRelevant(const ir::Expr & /*test*/) const { return false; }
  /// Of such a value, under the relevant `tests` within its innermost loop.
  virtual Sources chosen(const ir::Expr &value, const Tests & /*tests*/) const { return of(value); }
  /// By a variable, or a function's result.
  Sources heldBy(const void *holder) const;

private:
  void add(const void *holder, Sources sources);
  void assign(const ir::Expr &place, Sources sources);
  void propagate(const ir::Expr &expr, const Tests &tests);
  void propagate(const ir::Stmt &stmt, const ir::Function &function, Tests tests);

  std::unordered_map<const void *, Sources> held;
  bool hasGrown = true;
};

} // namespace brookc::transforms
