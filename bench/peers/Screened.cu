// Screened forces among few atoms: the port, and lanes that share an atom's rounds.
#include "CudaVersions.h"

namespace bench {
namespace {

// One round: the sum grows by term.xyz * term.w.
__device__ float4 term(float4 me, float4 other) {
  float x = me.x - other.x, y = me.y - other.y, z = me.z - other.z;
  float r2 = x * x + y * y + z * z + 0.01F, size = me.w * other.w;
  float fade = expf(-r2 / (4 * size)), d2 = r2 + size * fade;
  return {x, y, z, logf(1 + size / d2) * (1 - 0.25F * fade) / (d2 * sqrtf(d2))};
}

__device__ void add(float3 &sum, float4 t) {
  sum.x += t.x * t.w, sum.y += t.y * t.w, sum.z += t.z * t.w;
}

__global__ void direct(const float4 *atoms, int n, float3 *force) {
  int i = threadX();
  if (i >= n)
    return;
  float3 sum{};
  for (int j = 0; j < n; j++)
    add(sum, term(atoms[i], atoms[j]));
  force[i] = sum;
}

// The lanes of an atom compute the terms of different rounds, and sum them in the port's order.
template <int Lanes> __global__ void lanes(const float4 *__restrict__ atoms, int n, float3 *force) {
  __shared__ float4 terms[128];
  int i = threadX() / Lanes, lane = threadIdx.x % Lanes;
  float3 sum{};
  for (int j = 0; j < n; j += Lanes) {
    terms[threadIdx.x] = term(atoms[i], atoms[j + lane]);
    __syncthreads();
#pragma unroll
    for (int k = 0; k < Lanes; k++)
      add(sum, terms[threadIdx.x - lane + k]);
    __syncthreads();
  }
  if (lane == 0)
    force[i] = sum;
}

void peers(Size size) {
  int n = size.n;
  Buffer<float4> atoms(n);
  Buffer<float3> force(n);
  atoms.load(screenedAtoms(n));
  auto version = [&](const char *name, Action run) {
    peer(name, [&] { force.poison(); }, run, [&] { return force.fetch<float>(); });
  };
  version("port", [&] { direct<<<OVER(n), 0, queue>>>(atoms, n, force); });
  version("8 lanes an atom", [&] { lanes<8><<<n * 8 / 128, 128, 0, queue>>>(atoms, n, force); });
  version("32 lanes an atom", [&] { lanes<32><<<n * 32 / 128, 128, 0, queue>>>(atoms, n, force); });
}

const Side registered("screened", Role::Cuda, peers);

} // namespace
} // namespace bench
