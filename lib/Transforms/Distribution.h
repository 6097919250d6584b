// Loop distribution. Splits the body of a loop into terms, which can be computed for any round
// without those before it, and the rest, which takes the terms in the program's order.
//
// A counter that the analysis of whole numbers could not replace, such as `t += dt`, does not tie
// the rounds together either: whoever computes a round's terms steps a copy of it there.
#pragma once

#include "Transforms/CountedLoops.h"

namespace brookc::transforms {

struct Distribution {
  Distribution(ir::Module &module, const ir::Function &function, const CanonicalLoop &loop);

  std::vector<ir::Variable *> terms; ///< Neither part declares them.
  /// Assigns the terms. It also assigns `scratch`, of which it must be given copies.
  ir::Stmt independent;
  ir::Stmt ordered;

  /// The variables from outside the loop that `independent` assigns.
  std::vector<ir::Variable *> scratch;
  /// Those of them that it reads first, and what takes those to the next round.
  std::vector<ir::Variable *> counters;
  ir::Stmt advance;

  /// Of shared memory, for a round's terms.
  unsigned termBytes() const;
};

/// The scalar in which a component of a term passes through shared memory.
ir::Type passedAs(const ir::Type &term);

} // namespace brookc::transforms
