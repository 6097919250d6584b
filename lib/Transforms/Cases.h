// Splits a subscript into cases. A boundary condition, whether it is written with `if`, `?:`, `min`
// or `%`, leaves minima, maxima and remainders in it. Away from the edges each has one outcome.
#pragma once

#include "Transforms/Guards.h"

namespace brookc::transforms {

/// What a value comes to wherever all of some facts hold.
struct Case {
  Polynomial value;
  std::vector<unsigned> facts;
};

class CaseSplitter {
public:
  CaseSplitter(Algebra &algebra, Guards &guards) : algebra(algebra), guards(guards) {}

  /// They need not cover every position. If there would be too many, the one case is `value`.
  std::vector<Case> casesOf(const Polynomial &value);

private:
  const std::vector<Case> &casesOf(AtomId id);
  void split(StepKind kind, const Case &left, const Case &right, std::vector<Case> &cases);

  Algebra &algebra;
  Guards &guards;
  std::map<AtomId, std::vector<Case>> known;
};

} // namespace brookc::transforms
