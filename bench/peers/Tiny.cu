// Tiny launches, one by one and in graphs.
#include "CudaVersions.h"

namespace bench {
namespace {

__global__ void step(float k, const float *g, const float *a, float *r) {
  r[threadIdx.x] = k * g[255 - threadIdx.x] + a[threadIdx.x];
}

void peers(Size size) {
  Buffer<float> a(256), b(256), c(256);
  auto calls = [&](int count) {
    for (int i = 0; i < count; i += 2) {
      step<<<1, 256, 0, queue>>>(0.5F, a, c, b);
      step<<<1, 256, 0, queue>>>(0.5F, b, c, a);
    }
  };
  auto version = [&](const char *name, Action run) {
    peer(
        name, [&] { a.load(noise(256, 1)), c.load(noise(256, 2)); }, run,
        [&] { return a.fetch(); });
  };
  auto replays = [&](int count) -> Action {
    return [=, graph = graphOf([&] { calls(count); })] {
      for (int i = 0; i < size.steps; i += count)
        graph();
    };
  };
  version("port", [&] { calls(size.steps); });
  version("graphs of 20", replays(20));
  version("graphs of 1000", replays(1000));
}

const Side registered("tiny", Role::Cuda, peers);

} // namespace
} // namespace bench
