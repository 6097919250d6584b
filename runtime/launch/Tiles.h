// Sizes the register tiles of a kernel whose neighbouring elements share their gathers.
#pragma once

#include "launch/Launcher.h"

namespace brook::rt {

/// Columns and rows, at most `largest`. It is 1 x 1 if the launch is too small for tiles to pay.
std::array<unsigned, 2> chooseTile(const DeviceInfo &device, const GridExtents &extent,
                                   std::array<unsigned, 2> largest);

} // namespace brook::rt
