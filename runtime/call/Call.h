// One call of a kernel, as the program made it:
//
//   Call -> checkArguments -> planGeometry -> Binding -> launch/ -> log, verification, results
#pragma once

#include "brook/abi/kernel.h"
#include "stream/Handle.h"

#include <optional>

namespace brook::rt {

/// From domainOffset and domainSize, x first.
struct Restriction {
  std::array<unsigned, maxRank> offset{};
  std::optional<std::array<unsigned, maxRank>> size;
};

/// Launches a kernel that stands for several calls.
struct FusedLaunch {
  /// `target` is a reduction's.
  virtual void launch(BoundCall call, const View &target) = 0;

protected:
  ~FusedLaunch() = default;
};

struct Call {
  const abi::KernelInfo &kernel;
  const abi::Argument *arguments; ///< One for each parameter.
  const Restriction *restriction = nullptr;
  FusedLaunch *fused = nullptr; ///< Only for a kernel that stands for several calls.

  std::span<const abi::Parameter> parameters() const {
    return {kernel.parameters, kernel.parameterCount};
  }
  unsigned indexOf(const abi::Parameter &parameter) const {
    return unsigned(&parameter - kernel.parameters);
  }
  const abi::Argument &argument(const abi::Parameter &parameter) const {
    return arguments[indexOf(parameter)];
  }
  /// The stream that the parameter is bound to. Null for host data, and for a vout, whose old
  /// stream plays no part.
  Handle *handle(const abi::Parameter &parameter) const {
    const abi::Argument &given = argument(parameter);
    if (given.kind != abi::Argument::Stream || parameter.role == abi::Role::Vout)
      return nullptr;
    return &Handle::of(*static_cast<const stream *>(given.address));
  }
  /// The first parameter of that role, or null.
  const abi::Parameter *find(abi::Role role) const {
    for (const abi::Parameter &parameter : parameters())
      if (parameter.role == role)
        return &parameter;
    return nullptr;
  }

  Subject subject() const { return {kernel.name, {kernel.file, kernel.line}, true}; }
};

inline bool isWritten(const abi::Parameter &parameter) {
  return parameter.role == abi::Role::Output || parameter.role == abi::Role::Scatter ||
         parameter.role == abi::Role::Reduce;
}

/// Whether what its stream held before the call can matter.
inline bool isRead(const abi::Parameter &parameter) {
  return !isWritten(parameter) || parameter.role == abi::Role::Scatter || parameter.keepsOldValue;
}

inline bool reducesToHost(const Call &call) {
  const abi::Parameter *target = call.find(abi::Role::Reduce);
  return target && !call.handle(*target);
}

/// An input or an iterator: something that is resized to the launch shape.
inline bool isStreamedIn(const abi::Parameter &parameter) {
  return parameter.role == abi::Role::Input || parameter.role == abi::Role::Iterator;
}

inline const char *roleName(const abi::Parameter &parameter) {
  constexpr std::array names{"constant", "input", "iterator", "output",
                             "target",   "vout",  "gather",   "scatter"};
  return names[unsigned(parameter.role)];
}

/// "input 'a'"
inline std::string describe(const abi::Parameter &parameter) {
  return describeRole(roleName(parameter), parameter.name);
}

} // namespace brook::rt
