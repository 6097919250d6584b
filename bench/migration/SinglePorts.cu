// The ports of Single.cpp. As in the programs' ports, a sum is CUB's.
#include "../peers/CudaVersions.h"

namespace bench {
namespace {

__global__ void axpy(float a, const float *x, const float *y, float *r, int count) {
  if (int i = threadX(); i < count)
    r[i] = a * x[i] + y[i];
}

const Side axpySide("axpy", Role::Cuda, [](Size size) {
  int n = size.n;
  Buffer<float> x(n), y(n), r(n);
  auto run = [&] {
    for (int i = 0; i < size.steps; i++)
      axpy<<<OVER(n), 0, queue>>>(3, x, y, r, n);
  };
  peer("port", [&] { x.load(noise(n, 1)), y.load(noise(n, 2)); }, run, [&] { return r.fetch(); });
});

const Side sumSide("sum", Role::Cuda, [](Size size) {
  Buffer<float> x(size.n), sum(1);
  float total = 0;
  auto run = [&] {
    cudaPeer::sum(cudaPeer::Operand::Float, x, size.n, sum);
    total = toHost(sum.data);
  };
  peer("port", [&] { x.load(noise(size.n, 1)); }, run, [&] { return std::vector<float>{total}; });
});

} // namespace
} // namespace bench
