#include "call/Verify.h"

#include "call/Format.h"
#include "support/Environment.h"

#include <cfloat>
#include <cmath>

namespace brook::rt {
namespace {

using abi::Parameter;
using abi::Role;
using abi::Scalar;

bool isReal(Scalar scalar) { return scalar == Scalar::Float || scalar == Scalar::Double; }

std::span<const std::byte> bytesOf(const View &onCpu, const Type &type) {
  return {static_cast<const std::byte *>(onCpu.memory),
          std::size_t(elementCount(onCpu.extent)) * type.size};
}

/// The mean size of the finite floating-point numbers among the elements.
double meanMagnitude(std::span<const std::byte> elements, const Type &type) {
  long double sum = 0;
  std::size_t count = 0;
  for (std::size_t at = 0; at < elements.size(); at += type.size)
    for (const abi::Field &field : type.scalars) {
      const long double value = loadScalar(field.scalar, &elements[at + field.offset]);
      if (isReal(field.scalar) && std::isfinite(value)) {
        sum += std::fabs(value);
        ++count;
      }
    }
  return count ? double(sum / count) : 0;
}

/// Rounding is relative to the numbers that went in, so a result near zero after cancellation is
/// judged against `scale` instead of against itself.
bool isWithinRounding(Scalar scalar, long double a, long double b, double scale) {
  if (a == b || (std::isnan(a) && std::isnan(b)))
    return true;
  if (scalar == Scalar::Fixed || scalar == Scalar::ShortFixed)
    return std::fabs(a - b) < 1.5 / (scalar == Scalar::Fixed ? 255 : 65535);
  if (!isReal(scalar) || !std::isfinite(a) || !std::isfinite(b))
    return false;
  const double epsilon = scalar == Scalar::Float ? FLT_EPSILON : DBL_EPSILON;
  return std::fabs(a - b) <= epsilon * (1024 * std::max(std::fabs(a), std::fabs(b)) + 64 * scale);
}

std::string describeValue(Scalar scalar, long double value) {
  return formatNumber(scalar == Scalar::Float    ? "%.9Lg"
                      : scalar == Scalar::Double ? "%.17Lg"
                                                 : "%.20Lg",
                      value);
}

} // namespace

bool isVerifying() {
  return madeOnce([] {
    const std::string text = environmentText("BRT_VERIFY");
    return !text.empty() && text != "0";
  });
}

Verifier::Verifier(const Call &call, const Signature &signature, const Geometry &geometry,
                   const Binding &binding)
    : call(call), signature(signature), geometry(geometry), binding(binding),
      onCpu(call, binding.bound) {
  std::vector<unsigned> elementSizes(onCpu.views.size());
  for (const Parameter &parameter : call.parameters()) {
    if (parameter.role == Role::Constant || parameter.role == Role::Reduce)
      continue;
    elementSizes[parameter.slot] = parameter.type->size;
    if (const View &copy = onCpu.views[parameter.slot]; copy.memory && !isWritten(parameter))
      inputMagnitude = std::max(inputMagnitude,
                                meanMagnitude(bytesOf(copy, typeOf(parameter)), typeOf(parameter)));
  }

  if (const Parameter *reduced = call.find(Role::Reduce)) {
    target = onCpu.hold(binding.target.extent, reduced->type->size);
    launchReduction(onCpu.bound, target);
  } else if (call.find(Role::Vout)) {
    std::vector<View> withResults = onCpu.views;
    launchVout(onCpu.bound, [&](unsigned slot, std::int64_t count) {
      if (count > maxExtent)
        throw Error(BR_ERROR_NOT_SUPPORTED, concat("BRT_VERIFY cannot hold ", count, " pushes"));
      withResults[slot] = onCpu.hold({std::int32_t(count), 1, 1, 1}, elementSizes[slot]);
      return withResults[slot].memory;
    });
    std::ranges::copy(withResults, onCpu.views.begin());
  } else {
    launchMap(onCpu.bound);
  }
}

std::optional<std::string> Verifier::compare(const Parameter &parameter, const View &actual,
                                             const View &expected, const Shape &shape) const {
  const Type &type = typeOf(parameter);
  Device &device = *binding.bound.device;
  const std::vector<std::byte> found = downloaded(device, actual, type.size);
  const std::span<const std::byte> wanted = bytesOf(expected, type);

  double scale = std::max(meanMagnitude(wanted, type), std::min(inputMagnitude, 1.0));
  if (parameter.role == Role::Reduce) {
    const auto folded = elementCount(geometry.shape.extent) / elementCount(expected.extent);
    scale = std::max(scale, inputMagnitude * std::sqrt(double(folded)));
  }

  for (std::size_t at = 0; at < wanted.size(); at += type.size)
    for (const abi::Field &field : type.scalars) {
      const long double a = loadScalar(field.scalar, &found[at + field.offset]);
      const long double b = loadScalar(field.scalar, &wanted[at + field.offset]);
      if (isWithinRounding(field.scalar, a, b, scale))
        continue;
      const std::string part = type.isStruct ? concat(", byte ", field.offset)
                               : type.scalars.size() > 1
                                   ? std::string{'.', "xyzw"[&field - type.scalars.data()]}
                                   : "";
      return concat(describe(parameter), " differs at element ",
                    describePosition(shape, std::int64_t(at / type.size)), part, ": ",
                    describeValue(field.scalar, a), " on ", device.info().name, ", but ",
                    describeValue(field.scalar, b), " on the CPU back end",
                    parameter.role == Role::Scatter ? " (do two instances write to it?)" : "");
    }
  return std::nullopt;
}

std::optional<std::string> Verifier::compare(const VoutResults &vouts) const {
  for (const Parameter &parameter : call.parameters()) {
    if (!isWritten(parameter))
      continue;
    const bool isTarget = parameter.role == Role::Reduce;
    const View &actual = isTarget ? binding.target : binding.bound.views[parameter.slot];
    const Handle *handle = call.handle(parameter);
    const Shape shape = !handle    ? Shape()
                        : isTarget ? handle->shape()
                                   : Shape{handle->shape().rank, actual.extent};
    if (auto difference =
            compare(parameter, actual, isTarget ? target : onCpu.views[parameter.slot], shape))
      return difference;
  }

  for (const VoutResults::Result &result : vouts.provided()) {
    const View &expected = onCpu.views[result.parameter->slot];
    if (result.count != expected.extent[0])
      return concat(describe(*result.parameter), " has ", result.count, " elements on ",
                    binding.bound.device->info().name, ", but ", expected.extent[0],
                    " on the CPU back end");
    if (auto difference =
            compare(*result.parameter, result.pushes(), expected, {1, expected.extent}))
      return difference;
  }
  return std::nullopt;
}

} // namespace brook::rt
