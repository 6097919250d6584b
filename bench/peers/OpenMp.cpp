#include "OpenMp.h"

#include "Formulas.h"

#include <algorithm>

namespace openMpPeer {

void saxpy(float a, const float *x, const float *y, float *result, long count) {
#pragma omp parallel for simd
  for (long i = 0; i < count; ++i)
    result[i] = a * x[i] + y[i];
}

float sum(const float *from, long count) {
  // Floats are summed in blocks, since one float cannot hold the whole sum accurately.
  constexpr long block = 1 << 14;
  double whole = 0;
#pragma omp parallel for reduction(+ : whole)
  for (long first = 0; first < count; first += block) {
    float part = 0;
#pragma omp simd reduction(+ : part) simdlen(32)
    for (long i = first; i < first + block; ++i)
      part += from[i];
    whole += part;
  }
  return static_cast<float>(whole);
}

void stencil(const float *from, float *to, int side) {
#pragma omp parallel for
  for (int y = 0; y < side; ++y) {
    const float *rows[] = {from + std::max(y - 1, 0) * side, from + y * side,
                           from + std::min(y + 1, side - 1) * side};
    const auto inside = [&](int column, int row) { return rows[row][column]; };
    const auto clamped = [&](int column, int row) {
      return rows[row][std::clamp(column, 0, side - 1)];
    };
    float *out = to + y * side;
    out[0] = formula::blur<1>(clamped, 0, 1);
#pragma GCC ivdep
    for (int x = 1; x < side - 1; ++x)
      out[x] = formula::blur<1>(inside, x, 1);
    out[side - 1] = formula::blur<1>(clamped, side - 1, 1);
  }
}

void mandelbrot(int *steps, int side, int limit) {
  const float pixel = 3.0F / static_cast<float>(side);
#pragma omp parallel for schedule(dynamic)
  for (int y = 0; y < side; ++y)
    for (int x = 0; x < side; ++x)
      steps[y * side + x] = formula::mandelbrot(x, y, pixel, limit);
}

void blackScholes(const float *price, const float *strike, const float *years, float *call,
                  float *put, long count, float rate, float volatility) {
#pragma omp parallel for simd
  for (long i = 0; i < count; ++i)
    formula::blackScholes(price[i], strike[i], years[i], rate, volatility, call[i], put[i]);
}

} // namespace openMpPeer
