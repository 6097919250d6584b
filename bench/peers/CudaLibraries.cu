// Peers from CUB and Thrust. Their temporary storage is allocated once, outside the timing.
#include "Cuda.h"
#include "CudaQueue.h"

#include <cub/device/device_histogram.cuh>
#include <cub/device/device_reduce.cuh>
#include <cub/device/device_select.cuh>
#include <thrust/execution_policy.h>
#include <thrust/transform.h>
#include <thrust/transform_reduce.h>

namespace cudaPeer {
namespace {

constexpr std::size_t storageSize = 64 << 20;
char *storage;
void *mappedResult; ///< Pinned host memory that the device stores to: the quickest way back.

struct StorageAllocator {
  using value_type = char;
  char *allocate(std::ptrdiff_t) { return storage; }
  void deallocate(char *, std::size_t) {}
};

struct Add {
  template <class T> __device__ T operator()(T a, T b) const { return a + b; }
  __device__ float4 operator()(float4 a, float4 b) const {
    return {a.x + b.x, a.y + b.y, a.z + b.z, a.w + b.w};
  }
};

struct Larger {
  template <class T> __device__ T operator()(T a, T b) const { return max(a, b); }
  __device__ float4 operator()(float4 a, float4 b) const {
    return {max(a.x, b.x), max(a.y, b.y), max(a.z, b.z), max(a.w, b.w)};
  }
};

struct IsAbove {
  float limit;
  __device__ bool operator()(float value) const { return value > limit; }
};

struct Threshold {
  float limit;
  __host__ __device__ float operator()(float value) const { return value > limit ? value : 0; }
};

/// No input is negative, so zero is an identity for both operators.
template <class T, class Operator> void reduce(const void *from, long count, void *result) {
  std::size_t size = storageSize;
  check(cub::DeviceReduce::Reduce(storage, size, static_cast<const T *>(from),
                                  static_cast<T *>(result), static_cast<int>(count), Operator(),
                                  T(), queue));
}

/// CUB has tunings of its own for the standard operators on scalars.
template <class OnScalars, class OnVectors>
void reduce(Operand operand, const void *from, long count, void *result) {
  switch (operand) {
  case Operand::Float:
    return reduce<float, OnScalars>(from, count, result);
  case Operand::Float4:
    return reduce<float4, OnVectors>(from, count, result);
  case Operand::Int:
    return reduce<int, OnScalars>(from, count, result);
  case Operand::Double:
    return reduce<double, OnScalars>(from, count, result);
  }
}

template <class T> T awaitResult() {
  check(cudaStreamSynchronize(queue));
  return *static_cast<T *>(mappedResult);
}

} // namespace

void start(void *brookQueue) {
  queue = static_cast<cudaStream_t>(brookQueue);
  // The legacy stream cannot be captured in a graph, and a blocking one would slow its launches.
  if (!queue)
    check(cudaStreamCreateWithFlags(&queue, cudaStreamNonBlocking));
  check(cudaMalloc(&storage, storageSize));
  check(cudaMallocHost(&mappedResult, 64));
}

void copy(void *to, const void *from, std::size_t bytes) {
  check(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDeviceToDevice, queue));
}

void transfer(void *to, const void *from, std::size_t bytes) {
  check(cudaMemcpy(to, from, bytes, cudaMemcpyDefault));
}

void sum(Operand operand, const void *from, long count, void *result) {
  reduce<cuda::std::plus<>, Add>(operand, from, count, result);
}

void maximum(Operand operand, const void *from, long count, void *result) {
  reduce<cuda::maximum<>, Larger>(operand, from, count, result);
}

float sumToHost(const float *from, long count) {
  sum(Operand::Float, from, count, mappedResult);
  return awaitResult<float>();
}

float transformThenSum(const float *from, long count, float limit, float *temporary) {
  thrust::transform(thrust::cuda::par_nosync.on(queue), from, from + count, temporary,
                    Threshold{limit});
  return sumToHost(temporary, count);
}

float transformReduce(const float *from, long count, float limit) {
  StorageAllocator allocator;
  return thrust::transform_reduce(thrust::cuda::par(allocator).on(queue), from, from + count,
                                  Threshold{limit}, 0.0F, cuda::std::plus<float>());
}

long select(const float *from, long count, float limit, float *to) {
  std::size_t size = storageSize;
  check(cub::DeviceSelect::If(storage, size, from, to, static_cast<int *>(mappedResult),
                              static_cast<int>(count), IsAbove{limit}, queue));
  return awaitResult<int>();
}

void histogramOfBytes(const unsigned char *from, long count, int *bins) {
  std::size_t size = storageSize;
  check(cub::DeviceHistogram::HistogramEven(storage, size, from, bins, 257, 0, 256,
                                            static_cast<int>(count), queue));
}

void histogramOfFloats(const float *from, long count, int *bins) {
  std::size_t size = storageSize;
  check(cub::DeviceHistogram::HistogramEven(storage, size, from, bins, 257, 0.0F, 1.0F,
                                            static_cast<int>(count), queue));
}

} // namespace cudaPeer
