// BRT_VERIFY: repeats a launch on the CPU back end, from copies of the same data, and compares.
#pragma once

#include "call/CpuCopy.h"
#include "call/Vout.h"

namespace brook::rt {

bool isVerifying();

class Verifier {
public:
  /// Runs the CPU's launch, so it comes before the device's.
  Verifier(const Call &call, const Signature &signature, const Geometry &geometry,
           const Binding &binding);

  /// Describes the first element that differs beyond rounding.
  std::optional<std::string> compare(const VoutResults &vouts) const;

private:
  std::optional<std::string> compare(const abi::Parameter &parameter, const View &actual,
                                     const View &expected, const Shape &shape) const;
  const Type &typeOf(const abi::Parameter &parameter) const {
    return *signature.types[call.indexOf(parameter)];
  }

  const Call &call;
  const Signature &signature;
  const Geometry &geometry;
  const Binding &binding;

  CpuCopy onCpu;
  View target;
  double inputMagnitude = 0;
};

} // namespace brook::rt
