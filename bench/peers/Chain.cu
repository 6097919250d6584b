// A statement of twelve vector operators: one kernel for each, or one for all.
#include "CudaVersions.h"

namespace bench {
namespace {

#define BINARY(name, op)                                                                           \
  __global__ void name(const float *a, const float *b, float *r, int n) {                          \
    if (int i = threadX(); i < n)                                                                  \
      r[i] = a[i] op b[i];                                                                         \
  }
BINARY(add, +)
BINARY(subtract, -)
BINARY(multiply, *)
BINARY(divide, /)

__global__ void scale(float k, const float *a, float *r, int n) {
  if (int i = threadX(); i < n)
    r[i] = k * a[i];
}
__global__ void offset(float k, const float *a, float *r, int n) {
  if (int i = threadX(); i < n)
    r[i] = a[i] + k;
}
__global__ void root(const float *a, float *r, int n) {
  if (int i = threadX(); i < n)
    r[i] = sqrtf(a[i]);
}

__global__ void statement(const float *xs, float *ys, const float *zs, int n) {
  int i = 4 * threadX();
  if (i >= n)
    return;
  Quad x = quad(xs + i), y = quad(ys + i), z = quad(zs + i);
  for (int k = 0; k < 4; k++)
    y[k] =
        0.5F * (1.5F * x[k] + y[k] * z[k] - x[k] / (z[k] + 2)) + sqrtf(x[k] * x[k] + z[k] * z[k]);
  quad(ys + i) = y;
}

void peers(Size size) {
  int n = size.n;
  Buffer<float> x(n), y(n), z(n), t(n), u(n), v(n);
  auto reset = [&] { x.load(noise(n, 1)), y.load(noise(n, 2)), z.load(noise(n, 3)); };
  auto result = [&] { return y.fetch(); };
  auto port = [&] {
    for (int i = 0; i < size.steps; i++) {
      scale<<<OVER(n), 0, queue>>>(1.5F, x, t, n);
      multiply<<<OVER(n), 0, queue>>>(y, z, u, n);
      add<<<OVER(n), 0, queue>>>(t, u, t, n);
      offset<<<OVER(n), 0, queue>>>(2, z, u, n);
      divide<<<OVER(n), 0, queue>>>(x, u, u, n);
      subtract<<<OVER(n), 0, queue>>>(t, u, t, n);
      scale<<<OVER(n), 0, queue>>>(0.5F, t, t, n);
      multiply<<<OVER(n), 0, queue>>>(x, x, u, n);
      multiply<<<OVER(n), 0, queue>>>(z, z, v, n);
      add<<<OVER(n), 0, queue>>>(u, v, u, n);
      root<<<OVER(n), 0, queue>>>(u, u, n);
      add<<<OVER(n), 0, queue>>>(t, u, y, n);
    }
  };
  auto fused = [&] {
    for (int i = 0; i < size.steps; i++)
      statement<<<OVER(n / 4), 0, queue>>>(x, y, z, n);
  };
  peer("port", reset, port, result);
  peer("graph", reset, graphOf(port), result);
  peer("fused", reset, fused, result);
  peer("fused, graph", reset, graphOf(fused), result);
}

const Side registered("chain", Role::Cuda, peers);

} // namespace
} // namespace bench
