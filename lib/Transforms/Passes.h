// The passes of lowering. Each is one function in a file of its name; Lower.cpp has their order.
// A pass sees a function only after all of its callees.
#pragma once

#include "Transforms/Lower.h"

namespace brookc::transforms {

struct PassContext {
  ir::Module &module;
  const Options &options;
};

/// Copies `kernels` and all that they call, with one copy of a helper for each combination of
/// arrays and access paths that it is given. Afterwards an array parameter has the type and home of
/// its argument, and whatever is passed by reference has an address on every target. A kernel that
/// a pass rewrites whole shares no function with another.
std::vector<ir::Function *> specializeCalls(const PassContext &context,
                                            llvm::ArrayRef<ir::Function *> kernels);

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
/// remain inside an expression only as a Comma that is a loop's condition or step, or as a Call
/// that is the whole value of a variable. No assignment has several components as its target.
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
/// scatter, each printf and fault, and each loop that no barrier depends on.
void predicateSpares(ir::Function &kernel, const PassContext &context);

/// Clamps the subscripts of reads, and drops the writes that are out of range.
void boundSubscripts(ir::Function &function, const PassContext &context);

/// Replaces the calls that pass a gather by their bodies, where those have a single exit.
void inlineGatherCalls(ir::Function &function, ir::Module &module);

/// The interior of a sequenced element function, if it has one that is worth having.
std::optional<Interior> findInterior(const ir::Function &element, ir::Module &module);

/// Adds a tile to `interior` if neighbouring elements load the same values.
void tileInterior(Interior &interior, ir::Module &module);

} // namespace brookc::transforms
