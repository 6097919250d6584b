// Holds back the calls of an abi::Fusion, and at the last one runs either the fused kernel or,
// if the streams are not as brookc expected, the calls themselves.
#pragma once

#include "call/Call.h"

namespace brook::rt {

/// Its buffers are reused, so a fusion that runs again does not allocate. It has no lock.
class HeldCalls {
public:
  void begin(const abi::Fusion &expected) { fusion = &expected; }

  /// Takes the call if it is the next one expected. Otherwise it abandons the fusion.
  bool take(const Call &call) { return fusion && takeOrAbandon(call); }

  /// Runs the calls taken so far, one by one.
  void abandon() {
    if (fusion)
      replay();
  }

  /// How many of the held arguments write `storage`, or only read it.
  unsigned countUses(const Storage &storage, bool writes) const;

private:
  /// One argument of one call, with a copy of what the caller passed.
  struct Operand {
    unsigned call;
    const abi::Parameter *parameter;
    stream held;             ///< Null for host data.
    std::size_t valueOffset; ///< In `values`, for a constant or a host array.
    unsigned linked;         ///< The same for all operands that are linked, however indirectly.
    bool isLoaded = false;   ///< The fused kernel reads it, or the value of a link.
    bool isStored = false;   ///< The fused kernel writes to it.
    bool isDead = false;     ///< It is not stored, and nothing later in the fusion overwrites it.

    Handle &handle() const { return Handle::of(held); }
  };

  bool takeOrAbandon(const Call &call);
  bool canHold(const Call &call) const;
  void hold(const Call &call);
  void pointArgumentsAtCopies();
  unsigned indexOf(const abi::CallArgument &argument) const {
    return firstOperand[argument.call] + argument.parameter;
  }
  Call heldCall(unsigned index) const {
    return {*fusion->calls[index], arguments.data() + firstOperand[index]};
  }

  void classifyOperands();
  bool areAsPredicted() const;
  bool canDiscard(const Operand &operand) const;
  bool hasHazard() const;
  std::optional<Shape> commonShape() const;
  bool runFused();
  void replay();
  void reset();

  const abi::Fusion *fusion = nullptr;
  std::vector<unsigned> firstOperand; ///< For each call taken.
  std::vector<Operand> operands;
  std::vector<abi::Argument> arguments; ///< One for each operand.
  std::vector<std::byte> values;
  std::vector<abi::Argument> fusedArguments;
};

/// Whether a held call that is not among `own` writes a stream of `call`, or reads one that it
/// writes.
bool mustFollowHeldCalls(const Call &call, const HeldCalls *own);

} // namespace brook::rt
