// The loops that assume-facts leaves, `{ int i; for (; i < trips; i++) body }`, as the passes for
// a group of threads see them.
#pragma once

#include "IR/Builder.h"
#include "Schedule/Schedule.h"
#include "Transforms/Uniformity.h"

namespace brookc::transforms {

struct CanonicalLoop {
  ir::Stmt *whole; ///< The block that declares the counter.
  ir::Variable *counter;
  ir::Expr trips; ///< A literal, or a variable that the loop does not assign.

  ir::Stmt &loop() const { return whole->body[1]; }
  ir::Stmt &body() const { return loop().body[0]; }
  /// Whether a jump may cut a round short.
  bool hasJumps() const;
};

std::optional<CanonicalLoop> asCanonicalLoop(ir::Stmt &stmt);
ir::Stmt makeCanonicalLoop(ir::Module &module, const ir::Expr &trips, ir::Stmt body);

/// The innermost loops, among those of which all the elements of a launch run every round.
std::vector<CanonicalLoop> commonLoops(ir::Function &function, const Uniformity &uniformity);
/// The innermost loops, among those of which an element runs every round if it runs any.
std::vector<CanonicalLoop> privateLoops(ir::Stmt &stmt);

/// A Barrier or a SharedBarrier, for the threads that must meet under this schedule.
ir::Expr barrierFor(const schedule::Schedule &schedule, ir::Op kind);

/// Builds what the threads of a group run in place of such a loop. It is strip-mined: for each
/// chunk of rounds they fill one half of some shared arrays, meet at a barrier, and run the rounds
/// from it. The halves alternate, so one barrier is enough.
class ChunkBuilder : public ir::Builder {
public:
  ChunkBuilder(ir::Module &module, ir::Function &element, const schedule::Schedule &schedule);

  const ir::Expr half;   ///< 0 or 1: the one that is in use.
  const ir::Expr thread; ///< Its number in the group, as a uint.

  /// Gives the element function a parameter that the Block skeleton supplies.
  ir::Expr addParameter(ir::Variable variable);
  ir::Expr addShared(std::string_view name, ir::Type type, unsigned count);

  struct Chunking {
    unsigned rounds;   ///< In a chunk: a power of two.
    unsigned elements; ///< For which a thread runs each round.
    /// Each is given the number of the chunk's first round.
    std::function<void(const ir::Expr &first)> beforeBarrier, afterBarrier;
    unsigned mostUnrolled = 16; ///< Rounds.
  };
  /// `round` stands in the loop's body for the number of the round within its chunk.
  void stripMine(const CanonicalLoop &loop, const ir::Variable &round, const Chunking &chunking);
  /// Declares `half` and `thread`. Pointers into the element function do not survive it.
  void finish();

private:
  ir::Function &element;
  const schedule::Schedule &schedule;
};

/// The most that an element of this type takes in shared memory, on any target.
unsigned sharedSize(const ir::Type &type);

} // namespace brookc::transforms
