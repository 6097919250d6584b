// The command line of the two original compilers, both named brcc.
#pragma once

#include "CommandLine.h"

namespace brookc::tool {

/// Takes the flags of either original, and those of brookc's that do not clash with them.
Command parseBrccCommandLine(const std::vector<std::string> &arguments);

std::string brccUsage();

} // namespace brookc::tool
