// Passes by reference what has no address that every target can take: a component, an element
// that may be out of range, or a part of a stream or of shared memory. The caller passes an
// enclosing object and the subscripts, and a copy of the callee follows the path at each use.
#pragma once

#include "IR/Module.h"

namespace brookc::transforms {

/// Whether `place` can be passed by reference as it is.
bool isAddressable(const ir::Expr &place);

/// The members, swizzles and subscripts that lead from an addressable object to a part of it.
class AccessPath {
public:
  /// Appends to `arguments` the object, and then each subscript in order of evaluation.
  AccessPath(ir::Expr place, std::vector<ir::Expr> &arguments);

  /// The place again, from parameters that stand for those arguments.
  ir::Expr follow(const std::vector<ir::Variable *> &parameters) const;

  bool operator==(const AccessPath &other) const { return areEqual(shape, other.shape); }

private:
  ir::Expr shape; ///< The place, with a Zero for each argument.
};

/// Makes an array of one element of each shared scalar, vector or struct that `function` passes by
/// reference, since only an array parameter can have its home in shared memory.
void boxSharedArguments(ir::Function &function, ir::Module &module);

} // namespace brookc::transforms
