// At each event of a Flow: which streams have been written, and which will matter again.
#pragma once

#include "Analysis/Flow.h"

#include "llvm/ADT/BitVector.h"
#include "llvm/ADT/DenseMap.h"

#include <set>

namespace brookc::analysis {

/// Each set has a bit for each stream, and errs towards setting it.
struct Facts {
  llvm::BitVector written; ///< Before the event, through any member of the family.
  llvm::BitVector needed;  ///< The variable is used after the event.
  llvm::BitVector live;    ///< Its present contents are read through it after the event.
};

class Liveness {
public:
  explicit Liveness(const Flow &flow);

  /// Null if the event cannot be reached.
  const Facts *at(const Event &event) const;
  const Facts *before(unsigned call) const { return callStarts.lookup(call); }
  const Facts *after(unsigned call) const { return callEnds.lookup(call); }

  /// A call with an empty argument overwrites nothing. So a stream that is not live in `known` is
  /// dead only if none of these is empty there.
  std::set<StreamId> assumedNonEmpty(StreamId stream, const Facts &known) const;

private:
  std::vector<std::set<StreamId>> possiblyEmpty;
  llvm::DenseMap<const Event *, Facts> facts;
  llvm::DenseMap<unsigned, const Facts *> callStarts, callEnds;
};

} // namespace brookc::analysis
