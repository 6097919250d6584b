// What a migration has to tell the person who takes the code over.
#pragma once

#include "Support/Location.h"

#include <vector>

namespace brookc::migrate {

struct Note {
  enum Kind {
    LeftToAPerson,  ///< The code gets an #error.
    InactiveBranch, ///< So does this, where it fires only if the branch is turned on.
    Difference,     ///< The code may behave otherwise than it did.
    PlainOperator,  ///< Brook defines a result that the target does not.
    SuspectLoop,    ///< ptxas may count a loop's rounds wrongly.
    ExpandedMacro,
    SlowerKernel,
  };

  Kind kind = Difference;
  std::string text;
  Location location = 0;
};

using Notes = std::vector<Note>;

} // namespace brookc::migrate
