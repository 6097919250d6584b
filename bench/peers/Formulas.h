// The arithmetic of one element, for the CUDA peers, the OpenMP peers and the checks.
#pragma once

#include <cmath>

#ifdef __CUDACC__
#define FORMULA __device__ __forceinline__
#else
#define FORMULA inline
#endif

namespace formula {

/// The cumulative normal distribution, by Abramowitz and Stegun's polynomial.
template <class Real> FORMULA Real normal(Real d) {
  const Real k = 1 / (1 + 0.2316419F * std::fabs(d));
  const Real series =
      k * (0.31938153F +
           k * (-0.356563782F + k * (1.781477937F + k * (-1.821255978F + k * 1.330274429F))));
  const Real tail = 0.39894228F * std::exp(-0.5F * d * d) * series;
  return d > 0 ? 1 - tail : tail;
}

template <class Real>
FORMULA void blackScholes(Real price, Real strike, Real years, float rate, float volatility,
                          Real &call, Real &put) {
  const Real spread = volatility * std::sqrt(years);
  const Real d1 =
      (std::log(price / strike) + (rate + 0.5F * volatility * volatility) * years) / spread;
  const Real n1 = normal(d1), n2 = normal(d1 - spread);
  const Real discounted = strike * std::exp(-rate * years);
  call = price * n1 - discounted * n2;
  put = discounted * (1 - n2) - price * (1 - n1);
}

FORMULA int mandelbrot(int column, int row, float pixel, int limit) {
  const float cx = static_cast<float>(column) * pixel - 2;
  const float cy = static_cast<float>(row) * pixel - 1.5F;
  float x = 0, y = 0;
  int steps = 0;
  while (steps < limit && x * x + y * y <= 4) {
    const float next = x * x - y * y + cx;
    y = 2 * x * y + cy;
    x = next;
    ++steps;
  }
  return steps;
}

/// Four rounds of MurmurHash3's finaliser.
FORMULA unsigned hash(unsigned key) {
  for (unsigned round = 0; round < 4; ++round) {
    key = (key ^ key >> 16) * 0x85EBCA6BU;
    key = (key ^ key >> 13) * 0xC2B2AE35U + round;
  }
  return key;
}

/// A tent filter.
template <int Radius, class Pixel> FORMULA float blur(Pixel pixel, int x, int y) {
  float sum = 0;
  for (int dy = -Radius; dy <= Radius; ++dy)
    for (int dx = -Radius; dx <= Radius; ++dx)
      sum += static_cast<float>((Radius + 1 - (dx < 0 ? -dx : dx)) *
                                (Radius + 1 - (dy < 0 ? -dy : dy))) *
             pixel(x + dx, y + dy);
  return sum * (1.0F / ((Radius + 1) * (Radius + 1) * (Radius + 1) * (Radius + 1)));
}

} // namespace formula
