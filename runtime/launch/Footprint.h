// How a call's streams lie in memory, which is all that the planners need to know of its views.
#pragma once

#include "brook/abi/layout.h"
#include "launch/Launch.h"

namespace brook::rt {

constexpr std::int64_t ceilDiv(std::int64_t a, std::int64_t b) { return (a + b - 1) / b; }

/// Whether a skeleton moves the parameter's elements, one for each position.
constexpr bool isStreamed(const abi::Parameter &parameter) {
  return parameter.role == abi::Role::Input || parameter.role == abi::Role::Output;
}

constexpr bool isIndexed(const abi::Parameter &parameter) {
  return parameter.role == abi::Role::Gather || parameter.role == abi::Role::Scatter;
}

constexpr bool isAccumulated(const abi::Parameter &parameter) {
  return parameter.accumulation != abi::Accumulation::None;
}

/// The bytes that a constant, or an iterator's bounds, take in the argument block.
constexpr unsigned sizeInArguments(const abi::Parameter &parameter) {
  constexpr unsigned iteratorBounds = 8 * sizeof(float) + sizeof(int);
  return parameter.role == abi::Role::Constant   ? parameter.type->size
         : parameter.role == abi::Role::Iterator ? iteratorBounds
                                                 : 0;
}

/// Elements from the first of a view to the one at `position`.
std::int64_t offsetOf(const View &view, const Extents &position);
/// Of the element with that row-major index.
Extents positionOf(std::int64_t index, const Extents &shape);
/// Elements from the first of a view to just past its last.
std::int64_t spanOf(const View &view);

/// Whether a box of these extents is one unbroken stretch of the view.
bool isContiguous(const View &view, const Extents &extent);

/// Measures a call, and fills in the launch and the views of its argument block. There, the view of
/// a streamed parameter starts at the box that runs, unless it is resized.
class Footprint {
public:
  explicit Footprint(const BoundCall &call);

  const BoundCall &call;
  const abi::KernelInfo &kernel;

  Extents extent{};       ///< Of the box that runs.
  std::int64_t count = 1; ///< Its elements.
  std::int64_t reach = 0; ///< No element of any view is further from the view's start.
  unsigned widest = 0;    ///< Bytes in the largest streamed element.
  unsigned bytes = 0;     ///< Bytes streamed for each position.
  bool isDense = true;    ///< Every streamed parameter is contiguous or resized.
  bool hasResized = false;

  bool has(abi::KernelFlag flag) const { return (kernel.flags & flag) != 0; }
  /// Whether an element's arithmetic takes longer than moving its streams,
  bool isHeavy() const { return kernel.cost > 48; }
  /// and whether it is too long to be worth repeating in a thread.
  bool isLong() const { return kernel.cost > 600; }
  /// Whether the box can be run as one long row.
  bool isFlat() const {
    return isDense && !hasResized && !has(abi::UsesPosition) && !has(abi::IsDebuggable);
  }
  bool isResized(const abi::Parameter &parameter) const;
  /// Whether it is resized from a single element.
  bool isBroadcast(const abi::Parameter &parameter) const;

  std::span<const abi::Parameter> parameters() const {
    return {kernel.parameters, kernel.parameterCount};
  }
  brk_launch &launch() const { return *reinterpret_cast<brk_launch *>(call.arguments.data()); }
  brk_view &view(unsigned slot) const { return reinterpret_cast<brk_view *>(&launch() + 1)[slot]; }
};

} // namespace brook::rt
