// How streams of different shapes pair up in a call. libbrook applies these rules, and brookc warns
// by them. A Shape has a `rank`, and four `extent`s, x first, of which the unused are 1.
#pragma once

#include <algorithm>
#include <functional>
#include <numeric>
#include <optional>

namespace brookc::shapes {

template <class Shape> bool areOnes(const Shape &shape, unsigned first, unsigned last) {
  return std::all_of(shape.extent.begin() + first, shape.extent.begin() + last,
                     [](auto extent) { return extent == 1; });
}

/// Whether the one of higher rank only adds slow axes of extent 1.
template <class Shape> bool pairFromX(const Shape &a, const Shape &b) {
  return areOnes(a.rank > b.rank ? a : b, std::min(a.rank, b.rank), 4);
}

/// How many axes an input moves towards the slow end to line up with the launch, if it can.
template <class Shape> std::optional<int> inputShift(const Shape &input, const Shape &launch) {
  if (pairFromX(input, launch) || areOnes(input, 0, 4))
    return 0;
  const int shift = static_cast<int>(launch.rank) - static_cast<int>(input.rank);
  const bool addsFastOnes = shift > 0 ? areOnes(launch, 0, shift) : areOnes(input, 0, -shift);
  return addsFastOnes ? std::optional(shift) : std::nullopt;
}

/// The same for a reduction's target, which must divide the input's fastest axes or its slowest.
template <class Shape>
std::optional<unsigned> targetShift(const Shape &target, const Shape &input) {
  for (const unsigned shift : {0U, input.rank - std::min(target.rank, input.rank)})
    if (std::equal(input.extent.begin() + shift, input.extent.end(), target.extent.begin(),
                   [](auto whole, auto part) { return whole % part == 0; }))
      return shift;
  return std::nullopt;
}

/// Whether the launch has too few instances to read every element of the input.
template <class Shape> bool isShrunk(const Shape &input, const Shape &launch) {
  const auto count = [](const Shape &shape) {
    return std::accumulate(shape.extent.begin(), shape.extent.end(), 1.0, std::multiplies());
  };
  return count(input) > count(launch);
}

} // namespace brookc::shapes
