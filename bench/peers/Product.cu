// Matrix products: the port, shared and register tiles, and cuBLAS.
#include "CudaVersions.h"

namespace bench {
namespace {

template <class T, bool Transposed> __global__ void direct(const T *a, const T *b, int n, T *c) {
  int x = threadX(), y = threadY();
  if (x >= n || y >= n)
    return;
  T sum = 0;
  for (int k = 0; k < n; k++)
    sum += a[y * n + k] * b[Transposed ? x * n + k : k * n + x];
  c[y * n + x] = sum;
}

// 128 x 128 outputs a block and 8 x 8 a thread, summed in the port's order.
template <class T, bool Transposed>
__global__ __launch_bounds__(256, 8 / sizeof(T)) void tiled(const T *__restrict__ a,
                                                            const T *__restrict__ b, int n, T *c) {
  __shared__ alignas(16) T as[2][8][132], bs[2][8][132];
  int t = threadIdx.x, top = blockIdx.y * 128, left = blockIdx.x * 128;
  auto place = [](int lane, int i) { return i / 4 * 64 + lane * 4 + i % 4; };
  int ak = t % 8, ai = t / 8, bk = Transposed ? ak : t / 32, bi = Transposed ? ai : t % 32;
  T sum[8][8] = {}, an[4], bn[4];
  auto load = [&](int base) {
    for (int j = 0; j < 4; j++) {
      int y = min(top + ai + 32 * j, n - 1), x = min(left + bi + 32 * j, n - 1), k = base + bk;
      an[j] = base + ak < n ? a[y * n + base + ak] : 0;
      bn[j] = k < n ? b[Transposed ? x * n + k : k * n + x] : 0;
    }
  };
  load(0);
  for (int base = 0, s = 0; base < n; base += 8, s ^= 1) {
    for (int j = 0; j < 4; j++)
      as[s][ak][ai + 32 * j] = an[j], bs[s][bk][bi + 32 * j] = bn[j];
    __syncthreads();
    load(base + 8);
#pragma unroll
    for (int k = 0; k < 8; k++)
      for (int i = 0; i < 8; i++)
        for (int j = 0; j < 8; j++)
          sum[i][j] += as[s][k][place(t / 16, i)] * bs[s][k][place(t % 16, j)];
  }
#pragma unroll
  for (int i = 0; i < 8; i++)
    for (int j = 0; j < 8; j++)
      if (int y = top + place(t / 16, i), x = left + place(t % 16, j); x < n && y < n)
        c[y * n + x] = sum[i][j];
}

template <class T, bool Transposed> void peers(Size size) {
  int n = size.n;
  Buffer<T> a(n * n), b(n * n), c(n * n);
  a.load(noiseAs<T>(n * n, 1, -1, 1)), b.load(noiseAs<T>(n * n, 2, -1, 1));
  auto version = [&](const char *name, Action run) {
    peer(name, [&] { c.poison(); }, run, [&] { return c.fetch(); });
  };
  version("port", [&] { direct<T, Transposed><<<OVER2(n, n), 0, queue>>>(a, b, n, c); });
  version("shared and register tiles", [&] {
    tiled<T, Transposed><<<dim3(blocks(n, 128), blocks(n, 128)), 256, 0, queue>>>(a, b, n, c);
  });
  version("cuBLAS", [&] {
    if constexpr (Transposed)
      cudaPeer::dgemmTransposed(a, b, c, n);
    else
      cudaPeer::sgemm(a, b, c, n);
  });
}

const Side counted("product-for", Role::Cuda, peers<float, false>);
const Side stepped("product-while", Role::Cuda, peers<float, false>);
const Side inDouble("product-double-nt", Role::Cuda, peers<double, true>);

} // namespace
} // namespace bench
