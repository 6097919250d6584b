// A test describes the hardware that it wants in STAND_IN_ variables.
#pragma once

#include <cstdlib>
#include <iterator>
#include <sstream>
#include <string>
#include <vector>

namespace stand_in {

inline std::string setting(const std::string &name) {
  const char *value = std::getenv(("STAND_IN_" + name).c_str());
  return value ? value : "";
}

inline int number(const std::string &name, int otherwise) {
  return setting(name).empty() ? otherwise : std::stoi(setting(name));
}

inline std::vector<std::string> words(const std::string &name) {
  std::istringstream text(setting(name));
  return {std::istream_iterator<std::string>(text), {}};
}

} // namespace stand_in
