// Which variables of an element function are the same for all the elements of a block, and which
// statements all of them run alike.
#pragma once

#include "IR/Effects.h"

namespace brookc::transforms {

class Uniformity {
public:
  explicit Uniformity(const ir::Function &function);

  bool varies(const ir::Variable *variable) const { return varying.contains(variable); }
  bool varies(const ir::Expr &expr) const;
  bool varies(const ir::Stmt &stmt) const;

  /// Whether all the elements take one path through `stmt`, though its parts may vary.
  bool isUniform(const ir::Stmt &stmt) const;

private:
  bool headVaries(const ir::Stmt &stmt) const;
  void propagate(const ir::Stmt &stmt);

  ir::VariableSet varying;
};

} // namespace brookc::transforms
