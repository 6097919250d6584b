// Conjugate gradients: the port, and three fused kernels a step.
#include "CudaVersions.h"

namespace bench {
namespace {

__global__ void laplace(const float *p, int n, float *q) {
  int x = threadX(), y = threadY(), i = y * n + x;
  if (x >= n || y >= n)
    return;
  float s = 4 * p[i];
  if (x > 0)
    s -= p[i - 1];
  if (x < n - 1)
    s -= p[i + 1];
  if (y > 0)
    s -= p[i - n];
  if (y < n - 1)
    s -= p[i + n];
  q[i] = s;
}

__global__ void start(const float *b, float *x, float *r, float *p, int count) {
  if (int i = threadX(); i < count)
    x[i] = 0, r[i] = p[i] = b[i];
}

__global__ void axpy(float a, const float *x, const float *y, float *r, int count) {
  if (int i = threadX(); i < count)
    r[i] = a * x[i] + y[i];
}

__global__ void multiply(const float *a, const float *b, float *r, int count) {
  if (int i = threadX(); i < count)
    r[i] = a[i] * b[i];
}

// The fused kernels find r.r, p.q and the next r.r in dots[0] to dots[2].
#define EACH_QUAD(i, count)                                                                        \
  for (int i = 4 * threadX(); i < (count); i += 4 * gridDim.x * blockDim.x)
__global__ void norm(const float *r, int count, float *dots) {
  float sum = 0;
  EACH_QUAD(i, count) {
    Quad v = quad(r + i);
    for (int k = 0; k < 4; k++)
      sum += v[k] * v[k];
  }
  addBlock(sum, dots);
}

__global__ void laplaceDot(const float *__restrict__ p, int n, float *q, float *dots) {
  float sum = 0;
  EACH_QUAD(i, n * n) {
    int x = i % n;
    Quad c = quad(p + i), up = i >= n ? quad(p + i - n) : Quad{},
         down = i < n * n - n ? quad(p + i + n) : Quad{}, s;
    float row[6] = {x ? p[i - 1] : 0, c[0], c[1], c[2], c[3], x + 4 < n ? p[i + 4] : 0};
    for (int k = 0; k < 4; k++) {
      s[k] = 4 * c[k] - row[k] - row[k + 2] - up[k] - down[k];
      sum += s[k] * c[k];
    }
    quad(q + i) = s;
  }
  addBlock(sum, dots + 1);
}

__global__ void advance(const float *p, const float *q, float *x, float *r, int count,
                        float *dots) {
  float alpha = dots[0] / dots[1], sum = 0;
  EACH_QUAD(i, count) {
    Quad vp = quad(p + i), vq = quad(q + i), vx = quad(x + i), vr = quad(r + i);
    for (int k = 0; k < 4; k++)
      vx[k] += alpha * vp[k], vr[k] -= alpha * vq[k], sum += vr[k] * vr[k];
    quad(x + i) = vx, quad(r + i) = vr;
  }
  addBlock(sum, dots + 2);
}

__global__ void redirect(const float *r, float *p, int count, const float *dots) {
  float beta = dots[2] / dots[0];
  EACH_QUAD(i, count) {
    Quad vr = quad(r + i), vp = quad(p + i);
    for (int k = 0; k < 4; k++)
      vp[k] = beta * vp[k] + vr[k];
    quad(p + i) = vp;
  }
}

void peers(Size size) {
  int n = size.n, count = n * n;
  Buffer<float> b(count), x(count), r(count), p(count), q(count), products(count),
      dots(2 * size.steps + 1);
  b.load(noise(count, 1, -1, 1));
  auto reset = [&] { x.poison(); };
  auto result = [&] { return x.fetch(); };
  auto dot = [&](float *u, float *v) {
    multiply<<<OVER(count), 0, queue>>>(u, v, products, count);
    cudaPeer::sum(cudaPeer::Operand::Float, products, count, dots);
    return toHost(dots.data);
  };
  auto port = [&] {
    start<<<OVER(count), 0, queue>>>(b, x, r, p, count);
    float rr = dot(r, r);
    for (int i = 0; i < size.steps; i++) {
      laplace<<<OVER2(n, n), 0, queue>>>(p, n, q);
      float alpha = rr / dot(p, q);
      axpy<<<OVER(count), 0, queue>>>(alpha, p, x, x, count);
      axpy<<<OVER(count), 0, queue>>>(-alpha, q, r, r, count);
      float next = dot(r, r);
      axpy<<<OVER(count), 0, queue>>>(next / rr, p, r, p, count);
      rr = next;
    }
  };
  auto fused = [&](bool hostWaits) {
    int grid = min(blocks(count, 1024), 1056u);
    check(cudaMemsetAsync(dots, 0, dots.bytes, queue));
    start<<<OVER(count), 0, queue>>>(b, x, r, p, count);
    norm<<<grid, 256, 0, queue>>>(r, count, dots);
    for (float *d = dots; d < dots + 2 * size.steps; d += 2) {
      laplaceDot<<<grid, 256, 0, queue>>>(p, n, q, d);
      if (hostWaits)
        toHost(d + 1);
      advance<<<grid, 256, 0, queue>>>(p, q, x, r, count, d);
      if (hostWaits)
        toHost(d + 2);
      redirect<<<grid, 256, 0, queue>>>(r, p, count, d);
    }
  };
  peer("port", reset, port, result);
  peer("fused, host waits for dots", reset, [&] { fused(true); }, result);
  peer("fused, dots on device, graph", reset, graphOf([&] { fused(false); }), result);
}

const Side registered("cg", Role::Cuda, peers);

} // namespace
} // namespace bench
