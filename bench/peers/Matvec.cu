// A matrix times a vector: the port, rows staged in shared memory, and cuBLAS.
#include "CudaVersions.h"

namespace bench {
namespace {

__global__ void direct(const float *a, const float *x, int n, float *y) {
  int row = threadX();
  if (row >= n)
    return;
  float sum = 0;
  for (int k = 0; k < n; k++)
    sum += a[row * n + k] * x[k];
  y[row] = sum;
}

// A block loads 32 rows along their length, and its first warp sums them in the port's order.
__global__ void staged(const float *__restrict__ a, const float *__restrict__ x, int n, float *y) {
  __shared__ float tile[33][257];
  int t = threadIdx.x, top = blockIdx.x * 32;
  float next[33], sum = 0;
  auto load = [&](int k) {
    for (int r = 0; r < 32; r++)
      next[r] = k < n ? a[min(top + r, n - 1) * n + k] : 0;
    next[32] = k < n ? x[k] : 0;
  };
  load(t);
  for (int base = 0; base < n; base += 256) {
    __syncthreads();
    for (int r = 0; r < 33; r++)
      tile[r][t] = next[r];
    __syncthreads();
    load(base + 256 + t);
    if (t < 32)
#pragma unroll 16
      for (int k = 0; k < 256; k++)
        sum += tile[t][k] * tile[32][k];
  }
  if (t < 32 && top + t < n)
    y[top + t] = sum;
}

void peers(Size size) {
  int n = size.n;
  Buffer<float> a(n * n), x(n), y(n);
  a.load(noise(n * n, 1, -1, 1)), x.load(noise(n, 2, -1, 1));
  auto version = [&](const char *name, Action run) {
    peer(name, [&] { y.poison(); }, run, [&] { return y.fetch(); });
  };
  version("port", [&] { direct<<<OVER(n), 0, queue>>>(a, x, n, y); });
  version("blocks of 32", [&] { direct<<<blocks(n, 32), 32, 0, queue>>>(a, x, n, y); });
  version("rows staged in shared memory",
          [&] { staged<<<blocks(n, 32), 256, 0, queue>>>(a, x, n, y); });
  version("cuBLAS", [&] { cudaPeer::sgemv(a, x, y, n); });
}

const Side registered("matvec", Role::Cuda, peers);

} // namespace
} // namespace bench
