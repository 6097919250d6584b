#pragma once

#include <stdexcept>

namespace brookc {

/// A bug in brookc, or IR that it did not write. It is thrown, since the generator also runs inside
/// users' programs, which must go on without it.
struct InternalError : std::logic_error {
  using std::logic_error::logic_error;
};

} // namespace brookc
