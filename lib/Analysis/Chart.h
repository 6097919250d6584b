// Draws a function's streams as bars beside its source lines, for --emit=lifetimes.
#pragma once

#include "Analysis/Release.h"

#include <functional>

namespace brookc::analysis {

/// The text of one function.
struct Listing {
  SourceLine start;
  llvm::SmallVector<llvm::StringRef> lines;
  /// The index of a location's line. None if it is outside the function.
  std::function<std::optional<unsigned>(Location)> rowOf;
};

llvm::StringRef chartLegend();

std::string drawChart(const Flow &flow, const Liveness &liveness, llvm::ArrayRef<Cluster> clusters,
                      llvm::ArrayRef<Release> releases, const Listing &listing);

} // namespace brookc::analysis
