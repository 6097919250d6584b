// What each computation of the sweep reads at size n. It writes n columns of `rows(n)` elements,
// which have `width` floats each.
#pragma once

#include "Versions.h"

namespace bench {

constexpr int sweepRadius = 3;
constexpr int sweepTaps = 2 * sweepRadius + 1;

/// Two n x n matrices.
struct ProductInputs {
  static constexpr int width = 1;
  static int rows(int n) { return n; }
  static const std::vector<float> &first(int n) { return noise(n * n, 1, -1, 1); }
  static const std::vector<float> &second(int n) { return noise(n * n, 2, -1, 1); }
};

/// An n x n image, and a filter's weights.
struct ImageInputs : ProductInputs {
  static const std::vector<float> &second(int) { return noise(sweepTaps * sweepTaps, 2); }
};

/// Eight rows of n bodies, each a position and a mass, which attract themselves.
struct PairsInputs {
  static constexpr int width = 4, height = 8;
  static int rows(int) { return height; }
  static const std::vector<float> &first(int n) { return noise(width * height * n, 1, 0, 4); }
  static const std::vector<float> &second(int n) { return first(n); }
};

} // namespace bench
