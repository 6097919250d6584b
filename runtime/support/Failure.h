// How the inside of the runtime reports that something went wrong.
#pragma once

#include <stdexcept>

namespace brook::rt {

/// Any failure inside the runtime. The public API catches it and records it on a stream.
struct Failure : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// The device cannot do what was asked, whatever the state of its memory.
struct Unsupported : Failure {
  using Failure::Failure;
};

struct OutOfMemory : Failure {
  using Failure::Failure;
};

} // namespace brook::rt
