// The two ways to run each kind of call: through a device kernel, or through a kernel's CPU
// loops.
#pragma once

#include "launch/Footprint.h"

namespace brook::rt {

class Reduction;

void mapOnDevice(const Footprint &footprint);
void mapOnCpu(const Footprint &footprint);

/// Each runs the next pass of a reduction.
void foldOnDevice(const Footprint &footprint, Reduction &reduction);
void foldOnCpu(const Footprint &footprint, Reduction &reduction);

/// Takes the number of pushes to each vout, in the order of their slots, and gives the call again
/// with memory for them.
using PlaceVouts = std::function<BoundCall(std::span<const std::int64_t> counts)>;

void voutOnDevice(const Footprint &footprint, std::span<const unsigned> slots,
                  const PlaceVouts &place);
void voutOnCpu(const Footprint &footprint, std::span<const unsigned> slots,
               const PlaceVouts &place);

} // namespace brook::rt
