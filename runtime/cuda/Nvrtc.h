// Compiles CUDA source with NVRTC, a large library that is loaded only when something must be
// compiled.
#pragma once

#include <string>

namespace brook::rt {

/// A Failure if the library is not installed. Avoids loading it to find out, where possible.
void requireNvrtc();

/// The release and options. `capability` is the card's compute capability, as 90 for 9.0.
std::string describeNvrtc(int capability);

/// A cubin, or PTX for the driver to finish if the card is newer than NVRTC. A Failure holds the
/// compiler's log.
std::string compileWithNvrtc(const std::string &source, int capability);

} // namespace brook::rt
