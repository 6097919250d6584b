// Calls a kernel's functions for one element, on any target: finds a value for each parameter.
#pragma once

#include "Generator/Arguments.h"
#include "Generator/Library.h"

namespace brookc::generator {

/// One run of the element function.
struct Instance {
  Expr position;                   ///< An int4.
  Expr cell;                       ///< An int2, in a schedule that has rows.
  Expr origin, slot;               ///< In a Block: see ir::Role.
  Expr isActive = ir::truth(true); ///< Not if it only fills up the last group.
  Expr isMuted = ir::truth(false); ///< What it logs is dropped.
  /// By argument: the value of each input, and a variable for each output and vout.
  std::map<unsigned, Expr> values;
  Expr operand; ///< A variable for the operand of a reduction that a map was fused into.
  Expr isDiscarded = ir::truth(false); ///< Set by the call.
};

class Frame {
public:
  /// Declares what all the instances have in common. Offsets have the type `index`.
  Frame(ir::Builder &builder, Library &library, Arguments &arguments,
        const transforms::LoweredKernel &kernel, ir::Type index);

  ir::Builder &builder;
  Library &library;
  Arguments &arguments;
  const transforms::LoweredKernel &kernel;
  const ir::Type index;
  /// Whether an input or an iterator may have another shape than the launch.
  std::function<bool(const ir::Variable &)> mayBeResized = [](const ir::Variable &) {
    return true;
  };

  /// What each Array parameter of the element function is given.
  std::map<const ir::Variable *, Expr> sharedArrays;

  /// Declares the shared variables that were hoisted out of the kernel, and zeroes them.
  void declareSharedVariables();
  /// Declares the variable for an output, which starts as `old()` if the kernel can tell.
  Expr declareOutput(const ir::Variable &parameter, const std::function<Expr()> &old);
  /// Declares the variable for a vout, whose pushes go from `cursor` on if it `stores` them.
  Expr declareVout(const ir::Variable &parameter, ir::Operand cursor, Expr stores);

  /// `element` is the kernel's, or an optimised copy.
  void call(ir::Function &element, Instance &instance);
  /// `tile` is `element`, unrolled and jammed.
  void callTile(const ir::Function &element, ir::Function &tile, std::span<Instance> instances);

  /// Of a reduction: the type of its operands, as a stream holds them.
  ir::Type operandType() const;
  /// Gives the operand of an instance whose inputs are loaded.
  Expr computeOperand(ir::Function *element, Instance &instance);
  /// Folds `later` into the variable `earlier`.
  void combine(const Expr &earlier, const Expr &later, const Instance &instance);

private:
  Expr valueOf(const ir::Variable &parameter, const Instance &instance);
  Expr positionIn(const ir::Variable &stream, const Instance &instance);
  Expr iterator(const ir::Variable &parameter, const Instance &instance);
  void roundAsStored(const Expr &operand);

  std::map<unsigned, Expr> views; ///< By argument.
};

/// Whether an element needs to know where it is.
bool usesPosition(const transforms::LoweredKernel &kernel);

} // namespace brookc::generator
