// Fusion on the CPU, which has no compiler at run time: the calls' own loops take turns over blocks
// of elements, and what one hands to the next stays in the cache.
#pragma once

#include "Schedule/Chain.h"
#include "launch/CpuWalker.h"

#include <deque>

namespace brook::rt {

using brookc::schedule::Chain;

/// Serves one launch at a time.
class CpuChain {
public:
  /// `chain` must outlast it.
  CpuChain(std::span<const abi::KernelInfo *const> kernels, const Chain &chain);

  /// Shares the fused kernel's arguments out. Gives the last call, with the others as producers.
  const BoundCall &bind(const BoundCall &fused);

private:
  friend class CpuPipeline;

  /// Where a value is: in a stream, or else in the block.
  struct Home {
    const View *view = nullptr;
    std::size_t offset = 0; ///< Bytes that earlier values take in the block, for each element.
  };
  struct Redirect {
    unsigned slot;
    std::size_t offset;
  };
  /// Brings an Output its old value, or with no source, zeros.
  struct Carry {
    std::optional<Home> from;
    Home to;
    unsigned size;
  };
  struct Stage {
    abi::KernelInfo kernel;
    std::vector<View> views;
    std::vector<std::uint64_t> arguments;
    std::vector<Home> homes; ///< For each parameter.
    std::vector<Redirect> redirects;
    std::vector<Carry> carries;
    BoundCall call;
    std::optional<Footprint> footprint;
  };

  void bindStage(unsigned number, const BoundCall &fused);

  const Chain &chain;
  std::deque<Stage> stages;
  unsigned lastPrivateSize;
  std::size_t blockBytes = 0; ///< For each element.
  bool isDense = true;        ///< A block may go on into the next row.
};

/// Walks a launch's elements on one thread, and before each block of them, those of its producers.
class CpuPipeline {
public:
  explicit CpuPipeline(const Footprint &footprint);

  /// As CpuWalker::walk. Each element must be walked only once.
  void walk(std::int64_t first, std::int64_t count, unsigned operandSize = 0);

  CpuWalker walker;

private:
  struct Workspace;

  void startBlock(const CpuChain::Stage &stage, CpuWalker &own, std::int64_t first,
                  std::int64_t count) const;

  const Footprint &footprint;
  const CpuChain *chain;
  Workspace *workspace = nullptr;
  std::int64_t blockLength = 0;
  char *block = nullptr;
};

} // namespace brook::rt
