// Pseudo-random inputs.
#pragma once

#include <cstdint>

namespace bench {

/// Inputs are functions of the index, so that checks need no copy of them.
inline std::uint32_t randomBits(long index, unsigned seed = 0) {
  std::uint32_t bits = static_cast<std::uint32_t>(index) * 0x9E3779B1U + (seed + 1) * 0x7FEB352DU;
  bits = (bits ^ bits >> 16) * 0x21F0AAADU;
  bits = (bits ^ bits >> 15) * 0x735A2D97U;
  return bits ^ bits >> 15;
}
inline float uniform(long index, unsigned seed = 0) {
  return static_cast<float>(static_cast<int>(randomBits(index, seed) >> 8)) * 0x1p-24F;
}

} // namespace bench
