// Breaks and indents the lines of generated code, as clang-format would.
#pragma once

#include <string>

namespace brookc::migrate {

/// `indent` is the text of one level: spaces, or a tab.
std::string layOut(const std::string &code, const std::string &indent = "  ",
                   bool separatesDefinitions = false);

} // namespace brookc::migrate
