// Joins a chain of kernels into one, so that what a stage hands to the next stays in a register.
//
// The result is checked IR that calls each stage in turn. Every intermediate is a variable of its
// stream's type, so it is rounded as a store would round it, and no fused multiply-add crosses it.
#pragma once

#include "IR/Module.h"
#include "Transforms/Options.h"

#include <set>

namespace brookc::transforms {

/// Calls that run over one shape. Each is a map, except that the last may be a reduction. None
/// gathers from a stream that an earlier one writes.
struct Chain {
  struct Stage {
    ir::Function *kernel = nullptr;
    /// A number for each argument. Inputs and Outputs with one number are the same stream.
    std::vector<unsigned> streams;

    bool operator==(const Stage &) const = default;
  };

  std::vector<Stage> stages;
  std::set<unsigned> dead;   ///< Streams whose last value need not be stored.
  std::set<unsigned> zeroed; ///< Streams that hold zeros when the chain starts.

  bool operator==(const Chain &) const = default;
};

/// What brook::abi::Fusion tells the runtime, which gives the meaning of each part.
struct Fusion {
  struct Argument {
    unsigned call = 0;
    unsigned parameter = 0;
  };
  struct Link {
    Argument producer, consumer;
  };

  ir::Function *fused = nullptr;
  std::vector<ir::Function *> calls;
  std::vector<Argument> arguments;
  std::vector<Link> links;
};

/// Completes "it ...", or is empty if `kernel` can be a stage.
std::string_view obstacleToFusion(const ir::Function &kernel, const Options &options);

/// Whether a stream holds less than a variable of this type does, as with `fixed`. Such a stream
/// cannot be an intermediate.
bool roundsWhenStored(const ir::Type &type);

/// Adds the chain's kernel to `module`.
Fusion fuse(const Chain &chain, ir::Module &module);

} // namespace brookc::transforms
