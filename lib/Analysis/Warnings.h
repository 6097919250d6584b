// The misuses of streams that a Flow shows. Each check stays quiet when in doubt.
#pragma once

#include "Analysis/Liveness.h"

namespace brookc::analysis {

/// A warning, and the streams whose declarations it points to.
struct Finding {
  Location location = 0;
  diag::ID id;
  std::vector<std::string> arguments;
  std::vector<StreamId> streams;
};

using Findings = std::vector<Finding>;

/// -Wstream-uninitialized: no path to a read writes the stream.
void findUninitialized(const Flow &flow, const Liveness &liveness, Findings &findings);
/// -Wstream-unused: no path from a transfer or call reads anything that it wrote.
void findUnused(const Flow &flow, const Liveness &liveness, Findings &findings);
/// -Wstream-dangling: a pointer is used, or handed out of the function, after its stream has gone.
void findDangling(const Flow &flow, Findings &findings);
/// -Wstream-shape: a call or transfer must fail, or overrun host memory.
void findShapeErrors(const Flow &flow, Findings &findings);

} // namespace brookc::analysis
