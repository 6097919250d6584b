// A call that has been checked and has not yet run, with copies of its arguments.
#pragma once

#include "call/Run.h"

namespace brook::rt {

/// A call's place among those that brookc said would fuse.
enum class Hint : std::uint8_t { None, First, Later };

/// Its buffers are reused, so that holding a call does not allocate.
struct HeldCall {
  struct Operand {
    stream handle;               ///< Null for host data.
    bool isDiscarded = false;    ///< The stream's contents are dead once this call has run.
    bool isExpectedDead = false; ///< They will be after the last hinted call, if that comes.
  };

  /// A reduction's host variable is not copied, so such a call must run before its caller returns.
  void take(const Call &call, const CheckedCall &found);
  /// Lets go of its streams.
  void clear();

  Call call() const { return {*kernel, arguments.data()}; }
  bool uses(const Storage &storage) const;

  const abi::KernelInfo *kernel = nullptr; ///< Null once it is cleared.
  CheckedCall checked;
  std::vector<Operand> operands;
  std::vector<abi::Argument> arguments;

  std::size_t site = 0; ///< Stands for the place in the program that made it.
  double seconds = 0;   ///< That it would take alone, roughly.
  Hint hint = Hint::None;
  /// A reduction has used its results without storing them. It runs only if more wants them.
  bool isEvaluated = false;

private:
  std::vector<std::byte> values; ///< Of constants and host arrays.
};

} // namespace brook::rt
