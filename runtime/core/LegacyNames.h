// What the originals called their back ends and shader profiles. brcc's -p and BRT_RUNTIME both
// take all of them.
#pragma once

#include <array>
#include <string_view>

namespace brook::rt {

constexpr std::string_view legacyCpuName = "cpumt";

constexpr auto legacyGpuNames =
    std::to_array<std::string_view>({"arb", "cal", "ctm", "dx9", "fp30", "fp40", "gles", "glsl",
                                     "legacy", "nv30gl", "ogl", "ps20", "ps2a", "ps2b", "ps30"});

} // namespace brook::rt
