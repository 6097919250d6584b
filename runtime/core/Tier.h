// BRT_OPTIMIZE. A program prints the same in every tier.
#pragma once

#include "support/Environment.h"
#include "support/Failure.h"
#include "support/ForkSafety.h"

namespace brook::rt {

enum class Tier {
  Off,      ///< Plain kernels, one launch a call.
  Adaptive, ///< Compile time is spent where run time will repay it, in the background.
  Eager,    ///< Everything is optimised at first sight, and waited for.
  Invalid,
};

inline Tier tier() {
  return madeOnce([] {
    const std::string text = environmentText("BRT_OPTIMIZE");
    return text.empty()      ? Tier::Adaptive
           : text == "off"   ? Tier::Off
           : text == "eager" ? Tier::Eager
                             : Tier::Invalid;
  });
}

/// BRT_SCHEDULE: which of the schedules that are proposed for a launch runs, with no tuning.
inline std::optional<std::size_t> forcedSchedule() { return environmentCount("BRT_SCHEDULE"); }

inline void requireValidTier() {
  forcedSchedule();
  if (tier() == Tier::Invalid)
    throw Failure("BRT_OPTIMIZE is '" + environmentText("BRT_OPTIMIZE") +
                  "', but must be off, eager or empty");
}

} // namespace brook::rt
