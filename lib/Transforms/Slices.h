// Program slicing for the body of a loop, by variable and without regard to order.
#pragma once

#include "IR/Effects.h"

namespace brookc::transforms {

class Slices {
public:
  explicit Slices(const ir::Stmt &body);

  /// Whether the body assigns or declares it.
  bool changes(const ir::Variable *variable) const { return sources.contains(variable); }

  /// `variables`, and those that the body computes them from.
  ir::VariableSet closure(ir::VariableSet variables) const;
  /// Whether a few simple steps compute this closure.
  bool isCheap(const ir::VariableSet &variables) const;
  /// The variables that each round computes from their own old values, in a few cheap steps that do
  /// not involve `round`, and all that those depend on.
  ir::VariableSet cheapRecurrences(const ir::Variable &round) const;

  /// Removes the statements that change none of `variables`, which must be a closure.
  static void keep(ir::Stmt &body, const ir::VariableSet &variables);

private:
  struct Sources {
    ir::VariableSet variables;
    std::size_t cost = 0;
  };

  void visit(const ir::Stmt &stmt, Sources control);

  std::unordered_map<const ir::Variable *, Sources> sources;
  std::size_t cheap; ///< The most that a cheap slice costs, in expression nodes.
};

/// The variables that `stmt` assigns or declares.
ir::VariableSet changesIn(const ir::Stmt &stmt);
/// Those that it assigns and does not declare, in the order of the text.
std::vector<ir::Variable *> assignedFromOutside(const ir::Stmt &stmt);
/// Makes a statement of each effect of a Comma, so that it can be sliced.
void splitCommas(ir::Stmt &body);
/// Leaves a loop's `condition` without the effects that come before its test, and gives those.
std::vector<ir::Stmt> takeEffects(ir::Expr &condition);

} // namespace brookc::transforms
