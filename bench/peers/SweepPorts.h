// The sweep's computations for one element, ported line by line, for CUDA and for OpenMP.
#pragma once

#include "../SweepInputs.h"

#include <algorithm>
#include <cmath>

#ifdef __CUDACC__
#define PORT __device__ static
#else
#define PORT static
#endif

namespace bench {

struct ProductPort : ProductInputs {
  PORT void compute(const float *a, const float *b, int n, int, int x, int y, float *c) {
    float sum = 0;
    for (int k = 0; k < n; ++k)
      sum += a[y * n + k] * b[k * n + x];
    c[y * n + x] = sum;
  }
};

struct ImagePort : ImageInputs {
  PORT float pixel(const float *image, int n, int x, int y) {
#ifndef __CUDACC__
    using std::max, std::min;
#endif
    return image[min(max(y, 0), n - 1) * n + min(max(x, 0), n - 1)];
  }
};

struct StencilPort : ImagePort {
  PORT void compute(const float *image, const float *, int n, int, int x, int y, float *mean) {
    float sum = 0;
    for (int dy = -1; dy <= 1; ++dy)
      for (int dx = -1; dx <= 1; ++dx)
        sum += pixel(image, n, x + dx, y + dy);
    mean[y * n + x] = sum * (1.0F / 9);
  }
};

struct ConvolutionPort : ImagePort {
  PORT void compute(const float *image, const float *weights, int n, int radius, int x, int y,
                    float *filtered) {
    const int taps = 2 * radius + 1;
    float sum = 0;
    for (int j = 0; j < taps; ++j)
      for (int i = 0; i < taps; ++i)
        sum += weights[j * taps + i] * pixel(image, n, x + i - radius, y + j - radius);
    filtered[y * n + x] = sum;
  }
};

struct PairsPort : PairsInputs {
  struct alignas(16) Body {
    float x, y, z, w;
  };

  PORT float inverseRoot(float value) {
#ifdef __CUDACC__
    return rsqrtf(value);
#else
    return 1 / std::sqrt(value);
#endif
  }

  PORT void compute(const float *selves, const float *others, int n, int, int x, int y,
                    float *forces) {
    const Body self = reinterpret_cast<const Body *>(selves)[y * n + x];
    Body force = {};
    for (int j = 0; j < height; ++j)
      for (int i = 0; i < n; ++i) {
        const Body other = reinterpret_cast<const Body *>(others)[j * n + i];
        const float dx = other.x - self.x, dy = other.y - self.y, dz = other.z - self.z;
        const float inverse = inverseRoot(dx * dx + dy * dy + dz * dz + 0.01F);
        const float pull = other.w * inverse * inverse * inverse;
        force.x += dx * pull;
        force.y += dy * pull;
        force.z += dz * pull;
      }
    reinterpret_cast<Body *>(forces)[y * n + x] = force;
  }
};

} // namespace bench

#undef PORT
