// Decides which variants one call may use, on a driver that is not trusted to compile them.
#pragma once

#include "launch/Variants.h"

namespace brook::rt {

struct VariantCheck {
  /// Asked before each launch of a variant that is not yet trusted. `program` is the variant's.
  virtual bool admits(Variants::Variant &variant, const Program &program) = 0;
  bool hasLaunched = false; ///< Any program, for this call.

protected:
  ~VariantCheck() = default;
};

} // namespace brook::rt
