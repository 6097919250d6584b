// Interval analysis of one kernel as it was written. Where it shows that Brook's rules for
// overflow, division, shifts, conversions and subscripts never apply, the plain operator needs no
// guard and no note.
#pragma once

#include "IR/Module.h"
#include "Schedule/Intervals.h"

#include <map>

namespace brookc::migrate {

class ValueRanges {
public:
  explicit ValueRanges(const ir::Function &function);

  /// Each takes an expression of the function, or a copy of its top node.
  /// Whether C defines the result of an operator on integers.
  bool isDefined(const ir::Expr &operation) const;
  /// Whether every component is from `low` to `high`.
  bool isWithin(const ir::Expr &value, std::int64_t low, std::int64_t high) const;

private:
  using Range = schedule::Range;
  struct Fact {
    Range range;
    bool isDefined = false;
  };

  void walk(const ir::Stmt &stmt, const ir::Stmt *previous);
  void walkLoop(const ir::Stmt &loop, const ir::Stmt *previous);
  Range evaluate(const ir::Expr &expr, const Range &target = {});
  Fact compute(const ir::Expr &expr, const Range &target);
  Fact factOf(const ir::Expr &expr) const { return lookup(facts, {expr.location, expr.op}); }

  const std::unordered_set<const ir::Variable *> assigned;
  const std::int64_t groupSize; ///< The largest that it may run in.
  std::map<const ir::Variable *, Range> variables;
  std::map<std::pair<Location, ir::Op>, Fact> facts;
};

} // namespace brookc::migrate
