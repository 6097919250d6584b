// Options that stand for other options.
#pragma once

#include <string>
#include <vector>

namespace brookc::tool {

/// Replaces `@FILE` by the file's words, `-Wp,A,B` by A and B, and `--compiler-flags=FILE` by those
/// of a C++ compiler's flags that brookc shares. That file has one on each line, as CMake lists
/// them, so a line that starts with `SHELL:` has several.
std::vector<std::string> expandFlags(const std::vector<std::string> &arguments);

} // namespace brookc::tool
