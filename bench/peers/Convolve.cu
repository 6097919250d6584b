// A separable filter: the port, and register tiles for a constant radius.
#include "CudaVersions.h"

namespace bench {
namespace {

constexpr int R = 8;

// With Fixed, the radius is a constant, as it could be in a kernel compiled at the call.
template <bool Rows, bool Fixed>
__global__ void pass(const float *image, const float *weights, int radius, float *o, int n) {
  int x = threadX(), y = threadY();
  if (x >= n || y >= n)
    return;
  if (Fixed)
    radius = R;
  float sum = 0;
  for (int k = -radius; k <= radius; k++)
    sum +=
        weights[k + radius] * image[Rows ? y * n + clampTo(x + k, n) : clampTo(y + k, n) * n + x];
  o[y * n + x] = sum;
}

__device__ Quad filterRow(const float *__restrict__ row, const float *w, int x, int n) {
  float v[2 * R + 4];
  if (x >= R && x + 4 + R <= n)
    for (int j = 0; j < 2 * R + 4; j += 4) {
      Quad q = quad(row + x - R + j);
      for (int k = 0; k < 4; k++)
        v[j + k] = q[k];
    }
  else
    for (int j = 0; j < 2 * R + 4; j++)
      v[j] = row[clampTo(x - R + j, n)];
  Quad sum = {};
  for (int j = 0; j <= 2 * R; j++)
    for (int k = 0; k < 4; k++)
      sum[k] += w[j] * v[j + k];
  return sum;
}

template <class Load> __device__ void filterColumns(Load load, const float *w, float *o, int n) {
  Quad sum[8] = {};
#pragma unroll
  for (int j = 0; j < 8 + 2 * R; j++) {
    Quad q = load(j - R);
#pragma unroll
    for (int r = 0; r < 8; r++)
      for (int k = 0; k < 4; k++)
        if (j >= r && j - r <= 2 * R)
          sum[r][k] += w[j - r] * q[k];
  }
  for (int r = 0; r < 8; r++)
    quad(o + r * n) = sum[r];
}

// A block of 32 x 8 threads makes 128 x 64 pixels.
template <bool Rows, bool Columns>
__global__ void tile(const float *__restrict__ image, const float *__restrict__ weights, float *o,
                     int n) {
  int x = 4 * threadX(), y = 8 * threadY(), top = 64 * blockIdx.y;
  float w[2 * R + 1];
  for (int j = 0; j <= 2 * R; j++)
    w[j] = weights[j];
  if constexpr (Rows && Columns) {
    __shared__ Quad half[64 + 2 * R][32];
#pragma unroll 2
    for (int r = threadIdx.y; r < 64 + 2 * R; r += 8)
      half[r][threadIdx.x] = filterRow(image + clampTo(top + r - R, n) * n, w, x, n);
    __syncthreads();
    filterColumns([&](int j) { return half[y - top + j + R][threadIdx.x]; }, w, o + y * n + x, n);
  } else if constexpr (Rows) {
#pragma unroll 2
    for (int r = y; r < y + 8; r++)
      quad(o + r * n + x) = filterRow(image + r * n, w, x, n);
  } else
    filterColumns([&](int j) { return quad(image + clampTo(y + j, n) * n + x); }, w, o + y * n + x,
                  n);
}

void peers(Size size) {
  int n = size.n;
  Buffer<float> image(n * n), half(n * n), done(n * n), weights(2 * R + 1);
  image.load(noise(n * n, 1)), weights.load(noise(2 * R + 1, 2));
  auto version = [&](const char *name, Action run) {
    peer(name, [&] { half.poison(), done.poison(); }, run, [&] { return done.fetch(); });
  };
  dim3 grid(n / 128, n / 64), block(32, 8);
  version("port", [&] {
    pass<true, false><<<OVER2(n, n), 0, queue>>>(image, weights, R, half, n);
    pass<false, false><<<OVER2(n, n), 0, queue>>>(half, weights, R, done, n);
  });
  version("constant radius", [&] {
    pass<true, true><<<OVER2(n, n), 0, queue>>>(image, weights, R, half, n);
    pass<false, true><<<OVER2(n, n), 0, queue>>>(half, weights, R, done, n);
  });
  version("constant radius, register tiles", [&] {
    tile<true, false><<<grid, block, 0, queue>>>(image, weights, half, n);
    tile<false, true><<<grid, block, 0, queue>>>(half, weights, done, n);
  });
  version("the same, passes fused",
          [&] { tile<true, true><<<grid, block, 0, queue>>>(image, weights, done, n); });
}

const Side registered("convolve", Role::Cuda, peers);

} // namespace
} // namespace bench
