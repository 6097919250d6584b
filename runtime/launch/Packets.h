// A GPU reaches its memory bandwidth only if each thread moves 16 bytes at a time. These functions
// decide how many neighbours make such a packet, and which streams are aligned well enough for it.
#pragma once

#include "launch/Variant.h"

namespace brook::rt {

/// Launches of fewer elements take as long as an empty one. They use the simplest variants, which
/// compile soonest and serve the most shapes.
constexpr std::int64_t smallLaunch = 1 << 14;

/// The fewest elements of `size` bytes that fill whole 16-byte words, or 1 if those are too many.
unsigned packetLength(unsigned size);

/// Where the first element that a driver moves lies, as far as alignment goes.
std::uint64_t startAddress(const Footprint &footprint, unsigned slot);

/// The size of the words in which `run` elements of `size` bytes move.
unsigned packetAlignment(unsigned run, unsigned size);

/// For a driver whose runs start at multiples of `variant.run` in row-major order.
void usePacketsWhereAligned(Variant &variant, const Footprint &footprint);

} // namespace brook::rt
