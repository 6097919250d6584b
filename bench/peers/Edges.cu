// The count of edge pixels: the port's five stages, and the same fused into two or one.
#include "CudaVersions.h"

namespace bench {
namespace {

#define BLUR                                                                                       \
  ((AT(-1, -1) + 2 * AT(0, -1) + AT(1, -1) + 2 * AT(-1, 0) + 4 * AT(0, 0) + 2 * AT(1, 0) +         \
    AT(-1, 1) + 2 * AT(0, 1) + AT(1, 1)) /                                                         \
   16)
#define SOBEL_X (AT(1, -1) + 2 * AT(1, 0) + AT(1, 1) - AT(-1, -1) - 2 * AT(-1, 0) - AT(-1, 1))
#define SOBEL_Y (AT(-1, 1) + 2 * AT(0, 1) + AT(1, 1) - AT(-1, -1) - 2 * AT(0, -1) - AT(1, -1))

#define AT(dx, dy) g[clampTo(y + dy, n) * n + clampTo(x + dx, n)]
__global__ void blur(const float *g, int n, float *o) {
  if (int x = threadX(), y = threadY(); x < n && y < n)
    o[y * n + x] = BLUR;
}

__global__ void sobel(const float *g, int n, float *gx, float *gy) {
  int x = threadX(), y = threadY();
  if (x >= n || y >= n)
    return;
  float u = SOBEL_X, v = SOBEL_Y;
  gx[y * n + x] = u, gy[y * n + x] = v;
}
#undef AT
__global__ void magnitude(const float *gx, const float *gy, float *m, int count) {
  if (int i = threadX(); i < count)
    m[i] = sqrtf(gx[i] * gx[i] + gy[i] * gy[i]);
}

__global__ void threshold(const float *m, float limit, int *flags, int count) {
  if (int i = threadX(); i < count)
    flags[i] = m[i] > limit;
}

// A warp walks down 120 columns, with three rows of each stage in registers.
constexpr int Rows = 32;
#define AT(dx, dy) window[1 + dy][k + dx]
template <bool Blurs, bool Counts>
__global__ void strip(const float *__restrict__ g, int n, float *o, float limit, int *total) {
  int lane = threadIdx.x % 32, x = threadX() / 32 * 120 + 4 * lane - 4, top = blockIdx.y * Rows,
      found = 0;
  bool mine = lane > 0 && lane < 31 && x < n;
  constexpr int Halo = Blurs + Counts;
  Span raw[3] = {}, smooth[3] = {};
#pragma unroll
  for (int i = -Halo; i < Rows + Halo; i++) {
    int y = top + i - Blurs;
    Quad q = quad(g + clampTo(top + i, n) * n + min(max(x, 0), n - 4));
    if (Blurs) {
      raw[0] = raw[1], raw[1] = raw[2], raw[2] = Span(q, x, n);
      Span *window = raw;
      for (int k = 0; k < 4; k++)
        q[k] = BLUR;
    }
    if (Counts) {
      Span row(q, x, n), *window = smooth;
      smooth[0] = y == 1 ? smooth[2] : smooth[1], smooth[1] = smooth[2];
      if (y < n)
        smooth[2] = row;
      for (int k = 0; k < 4 && i >= Halo; k++) {
        float u = SOBEL_X, v = SOBEL_Y;
        found += sqrtf(u * u + v * v) > limit;
      }
    } else if (mine && i >= Halo)
      quad(o + y * n + x) = q;
  }
  if (Counts)
    addBlock(mine ? found : 0, total);
}

void peers(Size size) {
  int n = size.n, count = n * n, total;
  Buffer<float> image(count), smooth(count), gx(count), gy(count), m(count);
  Buffer<int> flags(count), sum(1);
  image.load(noise(count, 1));
  auto reset = [&] { smooth.poison(), total = 0; };
  auto result = [&] { return std::vector<double>{double(total)}; };
  auto port = [&] {
    blur<<<OVER2(n, n), 0, queue>>>(image, n, smooth);
    sobel<<<OVER2(n, n), 0, queue>>>(smooth, n, gx, gy);
    magnitude<<<OVER(count), 0, queue>>>(gx, gy, m, count);
    threshold<<<OVER(count), 0, queue>>>(m, 0.6F, flags, count);
    cudaPeer::sum(cudaPeer::Operand::Int, flags, count, sum);
    total = toHost(sum.data);
  };
  auto fused = [&](bool whole) {
    dim3 grid(blocks(n, 4 * 120), n / Rows);
    check(cudaMemsetAsync(sum, 0, sum.bytes, queue));
    if (whole)
      strip<true, true><<<grid, 128, 0, queue>>>(image, n, nullptr, 0.6F, sum);
    else {
      strip<true, false><<<grid, 128, 0, queue>>>(image, n, smooth, 0, nullptr);
      strip<false, true><<<grid, 128, 0, queue>>>(smooth, n, nullptr, 0.6F, sum);
    }
    total = toHost(sum.data);
  };
  peer("port", reset, port, result);
  peer("fused after the blur", reset, [&] { fused(false); }, result);
  peer("fused through the gather", reset, [&] { fused(true); }, result);
}

const Side registered("edges", Role::Cuda, peers);

} // namespace
} // namespace bench
