// NVIDIA's OpenCL has no spelling for CUDA's least number of blocks in a multiprocessor. Without it
// ptxas spares registers, and so keeps fewer loads in flight. But that driver's binaries are PTX
// text, to which the directive can be added.
#pragma once

#include "Schedule/Schedule.h"

#include <string>

namespace brook::rt {

/// `binary`, with the resident groups that its `source` asks for. Any other driver's is unchanged.
inline std::string withResidentGroups(std::string binary, const std::string &source) {
  using brookc::schedule::residentGroupsMark;
  const std::size_t mark = source.find(residentGroupsMark), place = binary.find("\n.reqntid ");
  if (mark == std::string::npos || place == std::string::npos)
    return binary;
  const int groups = std::stoi(source.substr(mark + residentGroupsMark.size()));
  return binary.insert(place, "\n.minnctapersm " + std::to_string(groups));
}

} // namespace brook::rt
