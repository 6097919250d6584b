// Heat flow: one step a launch, or four.
#include "CudaVersions.h"

namespace bench {
namespace {

__device__ float heat(float c, float around, float power, float rate, float loss) {
  return c + rate * (around - 4 * c) + loss * (power - c);
}

__global__ void step(const float *t, const float *power, float rate, float loss, float *next,
                     int n) {
  int x = threadX(), y = threadY(), i = y * n + x;
  if (x >= n || y >= n)
    return;
  float around =
      t[i - (x > 0)] + t[i + (x < n - 1)] + t[y > 0 ? i - n : i] + t[y < n - 1 ? i + n : i];
  next[i] = heat(t[i], around, power[i], rate, loss);
}

// A warp walks down 120 columns, and takes each through four steps in registers.
constexpr int Depth = 4;
template <int Rows>
__global__ void steps(const float *__restrict__ t, const float *__restrict__ power, float rate,
                      float loss, float *next, int n) {
  int lane = threadIdx.x % 32, x = threadX() / 32 * 120 + 4 * lane - 4, top = blockIdx.y * Rows;
  int column = min(max(x, 0), n - 4);
  if (x - 4 * lane + 4 >= n)
    return;
  Quad up[Depth] = {}, centre[Depth] = {}, source[Depth] = {};
#pragma unroll
  for (int i = -Depth; i < Rows + Depth; i++) {
    Quad down = quad(t + clampTo(top + i, n) * n + column);
    for (int d = Depth - 1; d > 0; d--)
      source[d] = source[d - 1];
    source[0] = quad(power + clampTo(top + i - 1, n) * n + column);
#pragma unroll
    for (int d = 0; d < Depth; d++) {
      int y = top + i - d - 1;
      Quad made = {};
      if (i >= 2 * d + 2 - Depth) {
        Span c(centre[d], x, n);
        for (int k = 0; k < 4; k++) {
          float around =
              c[k - 1] + c[k + 1] + (y == 0 ? c[k] : up[d][k]) + (y == n - 1 ? c[k] : down[k]);
          made[k] = heat(c[k], around, source[d][k], rate, loss);
        }
      }
      up[d] = centre[d], centre[d] = down, down = made;
    }
    if (i >= Depth && lane > 0 && lane < 31 && x < n)
      quad(next + (top + i - Depth) * n + x) = down;
  }
}

void peers(Size size) {
  int n = size.n;
  Buffer<float> a(n * n), b(n * n), power(n * n);
  auto reset = [&] { a.load(noise(n * n, 1)), power.load(noise(n * n, 2)), b.poison(); };
  auto result = [&] { return a.fetch(); };
  auto port = [&] {
    for (int i = 0; i < size.steps; i += 2) {
      step<<<OVER2(n, n), 0, queue>>>(a, power, 0.2F, 0.01F, b, n);
      step<<<OVER2(n, n), 0, queue>>>(b, power, 0.2F, 0.01F, a, n);
    }
  };
  auto tiled = [&] {
    auto kernel = n > 1024 ? steps<32> : steps<4>;
    dim3 grid(blocks(n, 2 * 120), n / (n > 1024 ? 32 : 4));
    for (int i = 0; i < size.steps; i += 2 * Depth) {
      kernel<<<grid, 64, 0, queue>>>(a, power, 0.2F, 0.01F, b, n);
      kernel<<<grid, 64, 0, queue>>>(b, power, 0.2F, 0.01F, a, n);
    }
  };
  peer("port", reset, port, result);
  peer("graph", reset, graphOf(port), result);
  peer("4 steps a launch", reset, tiled, result);
  peer("4 steps a launch, graph", reset, graphOf(tiled), result);
}

const Side registered("hotspot", Role::Cuda, peers);

} // namespace
} // namespace bench
