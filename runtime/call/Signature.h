// What libbrook works out once about each kernel's parameters.
#pragma once

#include "stream/Type.h"

#include <atomic>

namespace brook::rt {

struct Signature {
  std::vector<const Type *> types; ///< One for each parameter.
  unsigned streamedBytes = 0;      ///< Of one element of each stream that it takes.
  mutable std::atomic<bool> hasWarnedOfFloatIndex = false;
  mutable std::atomic<bool> needsOutputsSaved = false; ///< For the next CrossCheck.
};

/// Throws if the kernel was translated for another version of libbrook.
const Signature &signatureOf(const abi::KernelInfo &kernel);

/// The bytes in a sized gather's host array.
std::size_t declaredSize(const abi::Parameter &array);

} // namespace brook::rt
