// Compiles CUDA source with NVRTC, a large library that is loaded only when something must be
// compiled.
#pragma once

#include <filesystem>
#include <string>

namespace brook::rt {

/// One installed NVRTC, aimed at one kind of card.
struct Nvrtc {
  std::filesystem::path library;
  int capability; ///< 90 for compute capability 9.0.

  /// The library, the target and the options.
  std::string describe() const;

  /// A cubin, or PTX for the driver to finish if the card is newer than NVRTC. A Failure holds the
  /// compiler's log.
  std::string compile(const std::string &source) const;
};

} // namespace brook::rt
