// What the CUDA peers of the programs and the sweep share. They have memory of their own, and run
// on Brook's queue.
#pragma once

#include "../Versions.h"
#include "Cuda.h"
#include "CudaQueue.h"

namespace bench {

using cudaPeer::check;
using cudaPeer::queue;

inline void copyAndWait(void *to, const void *from, std::size_t bytes) {
  check(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, queue));
  check(cudaStreamSynchronize(queue));
}

template <class T> struct Buffer {
  T *data;
  std::size_t bytes;

  explicit Buffer(std::size_t count) : bytes(count * sizeof(T)) { check(cudaMalloc(&data, bytes)); }
  Buffer(const Buffer &) = delete;
  ~Buffer() { cudaFree(data); }
  operator T *() const { return data; }

  template <class Scalar> void load(const std::vector<Scalar> &from) {
    copyAndWait(data, from.data(), bytes);
  }
  /// Fills it with NaNs, so that an element that is never written fails its check.
  void poison() { check(cudaMemsetAsync(data, 0xff, bytes, queue)); }
  template <class Scalar = T> std::vector<Scalar> fetch() const {
    std::vector<Scalar> values(bytes / sizeof(Scalar));
    copyAndWait(values.data(), data, bytes);
    return values;
  }
};

template <class T> T toHost(const T *device) {
  T value;
  copyAndWait(&value, device, sizeof value);
  return value;
}

/// Measures a version whose every run waits for its launches.
inline void peer(const char *name, Action reset, Action launch, std::function<Result()> result) {
  const auto run = [&] {
    launch();
    check();
    check(cudaStreamSynchronize(queue));
  };
  measureVersions({{name, reset, run, result}});
}

/// Records the launches once, and gives an action that replays them.
inline Action graphOf(Action launch) {
  cudaGraph_t graph;
  cudaGraphExec_t ready;
  check(cudaStreamBeginCapture(queue, cudaStreamCaptureModeRelaxed));
  launch();
  check(cudaStreamEndCapture(queue, &graph));
  check(cudaGraphInstantiate(&ready, graph));
  return [=] { check(cudaGraphLaunch(ready, queue)); };
}

inline unsigned blocks(size_t count, unsigned each) { return (count + each - 1) / each; }
/// The grid and the block of a launch with one thread for each element.
#define OVER(count) blocks(count, 256), 256
#define OVER2(width, height) dim3(blocks(width, 32), blocks(height, 8)), dim3(32, 8)

__device__ inline int threadX() { return blockIdx.x * blockDim.x + threadIdx.x; }
__device__ inline int threadY() { return blockIdx.y * blockDim.y + threadIdx.y; }
__device__ inline int clampTo(int i, int n) { return min(max(i, 0), n - 1); }

/// Four floats that load and store as one.
struct alignas(16) Quad {
  float v[4];
  __device__ float &operator[](int i) { return v[i]; }
  __device__ float operator[](int i) const { return v[i]; }
};
__device__ inline Quad &quad(float *at) { return *reinterpret_cast<Quad *>(at); }
__device__ inline Quad quad(const float *at) {
  float4 q = *reinterpret_cast<const float4 *>(at);
  return {{q.x, q.y, q.z, q.w}};
}

/// A lane's four columns from x on, with the one at each side, repeated at the image's edges.
struct Span {
  float v[6];
  Span() = default;
  __device__ Span(Quad q, int x, int n) {
    float left = __shfl_up_sync(~0u, q[3], 1), right = __shfl_down_sync(~0u, q[0], 1);
    v[0] = x == 0 ? q[0] : left;
    v[5] = x + 4 == n ? q[3] : right;
    for (int i = 0; i < 4; i++)
      v[i + 1] = q[i];
  }
  __device__ float operator[](int i) const { return v[i + 1]; }
};

/// Adds the values of a one-dimensional block to `total`.
template <class T> __device__ void addBlock(T value, T *total) {
  __shared__ T warps[32];
  for (int step = 16; step; step /= 2)
    value += __shfl_down_sync(~0u, value, step);
  if (threadIdx.x % 32 == 0)
    warps[threadIdx.x / 32] = value;
  __syncthreads();
  if (threadIdx.x == 0) {
    for (int i = 1; i < blockDim.x / 32; i++)
      value += warps[i];
    atomicAdd(total, value);
  }
}

} // namespace bench
