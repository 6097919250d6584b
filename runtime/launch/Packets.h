// A GPU reaches its memory bandwidth only if each thread moves 16 bytes at a time. These functions
// decide how many neighbours make such a packet, and which streams are aligned well enough for it.
#pragma once

#include "launch/Launcher.h"

namespace brook::rt {

/// The widest load, and the most bytes of one stream that are worth moving as a packet.
constexpr unsigned packetBytes = 16, longestPacket = 128;

/// The fewest elements of `size` bytes that fill whole 16-byte words, or 1 if those are too many.
unsigned packetLength(unsigned size);

/// Where the first element that a skeleton moves lies, as far as alignment goes.
std::uint64_t startAddress(const Footprint &footprint, unsigned slot);

/// The size of the words in which `run` elements of `size` bytes move.
unsigned packetAlignment(unsigned run, unsigned size);

/// Whether the parameter's elements may move in packets, if they are aligned.
bool canMoveInPackets(const Footprint &footprint, const abi::Parameter &parameter);

/// For a skeleton whose runs start at multiples of `schedule.run` in row-major order.
void usePacketsWhereAligned(Schedule &schedule, const Footprint &footprint);

} // namespace brook::rt
