// Consecutive calls as one kernel, in plain data: where each value comes from, and where it goes.
#pragma once

#include "Schedule/Overlap.h"

#include <compare>
#include <optional>
#include <vector>

namespace brookc::schedule {

/// The calls run over one shape. Each is a map, except that the last may be a reduction.
struct Chain {
  struct Argument {
    unsigned call = 0, parameter = 0;

    auto operator<=>(const Argument &) const = default;
  };

  /// An Output that is neither given nor produced starts as zeros.
  struct Operand {
    std::optional<unsigned> given;    ///< The fused kernel's parameter that supplies it.
    std::optional<Argument> producer; ///< The earlier Output whose value it takes.
    std::optional<unsigned> stored;   ///< The fused kernel's parameter that takes its result.
    std::optional<unsigned> reach;    ///< Of a gather that comes from a tile.

    auto operator<=>(const Operand &) const = default;
  };

  std::vector<std::vector<Operand>> calls;
  /// What each parameter of the fused kernel is bound to. It has that argument's role, except that
  /// the old value of an Output is given as an Input.
  std::vector<Argument> parameters;
  /// If a call gathers from an earlier one's result. There is then no reduction.
  std::optional<Overlap> overlap;

  const Operand &operator[](Argument argument) const {
    return calls[argument.call][argument.parameter];
  }
  bool isStore(unsigned parameter) const {
    return (*this)[parameters[parameter]].stored == parameter;
  }

  auto operator<=>(const Chain &) const = default;
};

} // namespace brookc::schedule
