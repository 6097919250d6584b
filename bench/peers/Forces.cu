// Forces between all pairs: the port, one flat loop, and a shared tile.
#include "CudaVersions.h"

namespace bench {
namespace {

__device__ void pull(float4 a, float4 b, float4 &f) {
  float x = a.x - b.x, y = a.y - b.y, z = a.z - b.z;
  float inv = rsqrtf(x * x + y * y + z * z + 0.01F), inv2 = inv * inv,
        inv6 = inv2 * inv2 * inv2 * 1e-6F;
  float s = (a.w * b.w * inv + inv6 * (12 * inv6 - 6)) * inv2;
  f.x += x * s, f.y += y * s, f.z += z * s;
}

__global__ void direct(const float4 *atoms, int width, int height, float4 *force) {
  int i = threadX();
  if (i >= width * height)
    return;
  float4 atom = atoms[i], f = {};
  for (int y = 0; y < height; y++)
    for (int x = 0; x < width; x++)
      pull(atom, atoms[y * width + x], f);
  force[i] = f;
}

__global__ void flat(const float4 *__restrict__ atoms, int count, float4 *force) {
  float4 atom = atoms[threadX()], f = {};
#pragma unroll 16
  for (int j = 0; j < count; j++)
    pull(atom, atoms[j], f);
  force[threadX()] = f;
}

__global__ void tiled(const float4 *atoms, int count, float4 *force) {
  __shared__ float4 tile[256];
  float4 atom = atoms[threadX()], f = {};
  for (int base = 0; base < count; base += 256) {
    __syncthreads();
    tile[threadIdx.x] = atoms[base + threadIdx.x];
    __syncthreads();
#pragma unroll 16
    for (int j = 0; j < 256; j++)
      pull(atom, tile[j], f);
  }
  force[threadX()] = f;
}

void peers(Size size) {
  int n = size.n, count = n * n;
  Buffer<float4> atoms(count), force(count);
  atoms.load(noise(4 * count, 1, -3, 3));
  auto version = [&](const char *name, Action run) {
    peer(name, [&] { force.poison(); }, run, [&] { return force.fetch<float>(); });
  };
  version("port", [&] { direct<<<OVER(count), 0, queue>>>(atoms, n, n, force); });
  version("one flat loop, unrolled", [&] { flat<<<OVER(count), 0, queue>>>(atoms, count, force); });
  version("shared tile", [&] { tiled<<<OVER(count), 0, queue>>>(atoms, count, force); });
}

const Side registered("forces", Role::Cuda, peers);

} // namespace
} // namespace bench
