// The passes. Each is one function in a file of its name; Pipeline.cpp has their order.
// A pass sees a function only after all of its callees.
#pragma once

#include "IR/Module.h"
#include "Schedule/Schedule.h"
#include "Transforms/Options.h"

namespace brookc::transforms {

/// What is taken to be true of a launch, in the terms of the kernel's schedule::Traits.
struct Assumptions {
  std::vector<bool> facts;
  std::vector<std::optional<std::int32_t>> steps; ///< The values of constants and extents.
  bool hasRows = false; ///< The caller knows the row and column of the position.
  bool hasLongLoop = false;
};

struct PassContext {
  ir::Module &module;
  const Options &options;
  Assumptions assumptions;
  unsigned lanes = 1; ///< Elements in a tile.
  /// Gets each Printf and Fault, in the order of the numbers that the log knows them by.
  std::vector<ir::Expr> *logSites = nullptr;
  const schedule::Schedule *schedule = nullptr; ///< Of the Block and Privatized skeletons.
};

/// Copies `kernels` and all that they call, with one copy of a helper for each combination of
/// arrays and access paths that it is given. Afterwards an array parameter has the type and home of
/// its argument, and whatever is passed by reference has an address on every target. A kernel that
/// a pass rewrites whole shares no function with another.
void specializeCalls(std::span<ir::Function *> kernels, const PassContext &context);

/// Turns instance() and indexof into Position parameters, which follow a stream into helpers.
void passPositions(ir::Function &function, const PassContext &context);

/// Gives each Index one int for each axis, rounded as Brook rounds subscripts.
void convertSubscripts(ir::Function &function, const PassContext &context);

/// Under -flegacy-multiply, makes zero times anything zero.
void useLegacyMultiply(ir::Function &function, const PassContext &context);

/// Under --checked=nan, rewrites a kernel whole to remember where it makes a NaN, and to report
/// that as a Fault if a NaN reaches a result, an integer or an ordering.
void trackNaNs(ir::Function &kernel, const PassContext &context);

/// Turns each assert into a Fault, and adds those that --checked asks for.
void insertChecks(ir::Function &function, const PassContext &context);

/// Fixes the order of evaluation by moving every effect into a statement of its own. Effects then
/// remain inside an expression only as a Comma that is a loop's condition or step, or as a Call or
/// an atomic that is the whole value of a variable. No assignment's target has several components.
void sequenceEffects(ir::Function &function, const PassContext &context);

/// Turns `discard` into a return that sets a Discarded parameter.
void lowerDiscard(ir::Function &function, const PassContext &context);

/// Joins each product that is an operand of a sum into a fused multiply-add. Back ends contract
/// nothing themselves, so they agree with each other, and fusing kernels changes no result.
void contractMultiplies(ir::Function &function, const PassContext &context);

/// Marks the subscripts of local arrays, and the steps of loops, that constant bounds keep in
/// range.
void proveRanges(ir::Function &function, const PassContext &context);

/// Rewrites a kernel with groups whole, so that the spare instances of a last, partial group reach
/// every barrier but have no effect. An Active parameter guards each write to shared memory or a
/// scatter, each printf and fault, and each loop that no barrier depends on. Where a test that may
/// diverge leads to a barrier, they follow the first instance.
void predicateSpares(ir::Function &kernel, const PassContext &context);

/// Rewrites a kernel with groups whole, so that each shared variable is an Array parameter, which
/// it passes on to the helpers that declared it.
void hoistShared(ir::Function &kernel, const PassContext &context);

/// Turns each Printf and Fault into a call that appends a record to the log of
/// <brook/abi/layout.h>. A function that logs gets the log as a Buffer parameter, and then an
/// Ordinal.
void lowerLog(std::span<ir::Function *> roots, const PassContext &context);

/// Replaces the calls that are whole statements by their bodies, and early returns by branches.
void inlineCalls(ir::Function &function, const PassContext &context);

/// Turns `continue` into a branch around the rest of the round, with a flag if need be. The
/// passes that follow it assume that there is none.
void removeContinues(ir::Function &function, const PassContext &context);

/// Makes the `if (test) break;` that an endless loop starts or ends with its condition. The effects
/// in the condition of a `do` loop go to the end of its body.
void rotateLoops(ir::Function &function, const PassContext &context);

/// Where the assumed facts allow, counts loops in ints from zero, computes subscripts in ints from
/// those counters and the position, marks them as in range, and decides boundary tests.
void assumeFacts(ir::Function &function, const PassContext &context);

/// Removes the branches that cannot run, and the local variables that nothing depends on.
void removeDeadCode(ir::Function &function, const PassContext &context);

/// Asks for several rounds at a time of each innermost loop that gathers, if a loop is long.
void unrollLoops(ir::Function &function, const PassContext &context);

/// Sends the atomics on each scatter that the schedule names to a copy in shared memory: an Array
/// parameter that stands for the scatter, with its elements in row-major order.
void privatizeScatters(ir::Function &function, const PassContext &context);

/// Writes out the rounds of each loop that is to be unrolled whole.
void expandLoops(ir::Function &function, const PassContext &context);

/// Where no loop is left, makes a gather whose subscript takes a conditional step into a choice
/// between two whose subscripts do not.
void splitGathers(ir::Function &function, const PassContext &context);

/// If each team has its own barriers, counts the rounds of loops that cheap steps control.
void inspectLoops(ir::Function &function, const PassContext &context);

/// If not, moves the conditions that differ among elements into the counted loops that they guard.
void sinkConditions(ir::Function &function, const PassContext &context);

/// Unless the schedule spreads rounds, makes a group bring through shared memory the gathers that
/// its elements have in common, or make far apart. It adds Origin, Slot and shared Array
/// parameters.
void stageGathers(ir::Function &function, const PassContext &context);

/// If the schedule says so, makes the threads of a team compute the terms of different rounds,
/// which are still accumulated in order. It adds shared Array parameters.
void spreadRounds(ir::Function &function, const PassContext &context);

/// Makes a function compute several elements, which share its uniform loops and branches.
void unrollAndJam(ir::Function &function, const PassContext &context);

/// NVIDIA's OpenCL leaves out the padding of three-component vectors in constant data, and then
/// reads the wrong values. For that dialect, a function builds its own copy of such tables.
void localizeTables(std::span<ir::Function *> roots, const PassContext &context);

/// Keeps NVIDIA's assembler from unrolling the loops whose rounds it may count wrongly.
void limitUnrolling(ir::Function &function, const PassContext &context);

/// For NVIDIA's compilers, makes a loop that its function's own constants bound end on an equality.
void replaceLoopTests(ir::Function &function, const PassContext &context);

/// In any other loop, hides from them a second counter to which they may move its test.
void hideCounters(std::span<ir::Function *> roots, const PassContext &context);

/// Hides from NVIDIA's assembler that an integer is clamped, where it is tested for equality.
void hideClamps(std::span<ir::Function *> roots, const PassContext &context);

/// Hides from it the operands of inexact built-ins that it might otherwise know.
void hideConstants(std::span<ir::Function *> roots, const PassContext &context);

/// Clamps the subscripts of reads, and drops the writes that are out of range.
void boundSubscripts(ir::Function &function, const PassContext &context);

/// Under --checked=races, puts an Observe around each access to a scatter or to shared memory.
void observeAccesses(ir::Function &function, const PassContext &context);

/// Under -g, gives each of the user's functions an `instance`, and takes from all else the names of
/// the user's variables.
void exposeVariables(std::span<ir::Function *> roots, const PassContext &context);

} // namespace brookc::transforms
