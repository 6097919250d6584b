// A stand-in for the part of CUDA that migrated projects use, which runs their kernels on the CPU.
// One thread at a time may launch.
// stand_in.py turns each `kernel<<<...>>>(...)` into a call of `cuda_stand_in::launch`.
#pragma once

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <ucontext.h>

#include <climits>
#include <utility>

// NOLINTBEGIN(bugprone-reserved-identifier, bugprone-macro-parentheses)
#define __host__
#define __device__
#define __global__
#define __shared__ static
#define __launch_bounds__(threads)
#define __align__(bytes) __attribute__((aligned(bytes)))

#define STAND_IN_VECTORS(Name, T)                                                                  \
  struct __align__(2 * sizeof(T)) Name##2 { T x, y; };                                             \
  struct Name##3 { T x, y, z; };                                                                   \
  struct __align__(sizeof(T) < 4 ? 4 * sizeof(T) : 16) Name##4 { T x, y, z, w; };                  \
  inline Name##2 make_##Name##2(T x, T y) { return {x, y}; }                                       \
  inline Name##3 make_##Name##3(T x, T y, T z) { return {x, y, z}; }                               \
  inline Name##4 make_##Name##4(T x, T y, T z, T w) { return {x, y, z, w}; }
STAND_IN_VECTORS(char, signed char)
STAND_IN_VECTORS(uchar, unsigned char)
STAND_IN_VECTORS(short, short)
STAND_IN_VECTORS(ushort, unsigned short)
STAND_IN_VECTORS(int, int)
STAND_IN_VECTORS(uint, unsigned)
STAND_IN_VECTORS(long, long)
STAND_IN_VECTORS(ulong, unsigned long)
STAND_IN_VECTORS(float, float)
STAND_IN_VECTORS(double, double)
STAND_IN_VECTORS(longlong, long long)
STAND_IN_VECTORS(ulonglong, unsigned long long)

#ifdef __CUDACC__
#define STAND_IN_EXTREMES(T)                                                                       \
  inline T min(T a, T b) { return b < a || a != a ? b : a; }                                       \
  inline T max(T a, T b) { return b > a || a != a ? b : a; }
STAND_IN_EXTREMES(int)
STAND_IN_EXTREMES(unsigned)
STAND_IN_EXTREMES(long)
STAND_IN_EXTREMES(unsigned long)
STAND_IN_EXTREMES(float)
STAND_IN_EXTREMES(double)

inline float rsqrt(float a) { return 1 / sqrt(a); }
inline float rsqrtf(float a) { return 1 / sqrt(a); }
inline double rsqrt(double a) { return 1 / sqrt(a); }
inline float exp10(float a) { return exp10f(a); }
inline int __double2int_rd(double a) {
  return a != a ? 0 : int(max(-0x1p31, min(floor(a), 0x1p31 - 1)));
}
inline int __float2int_rd(float a) { return __double2int_rd(a); }
#endif

enum cudaError_t {
  cudaSuccess,
  cudaErrorNotReady,
  cudaErrorInvalidConfiguration,
  cudaErrorInvalidValue
};
enum cudaMemcpyKind { cudaMemcpyHostToDevice, cudaMemcpyDeviceToHost, cudaMemcpyDefault };
enum cudaMemPoolAttr { cudaMemPoolAttrReleaseThreshold };
enum { cudaMemAllocationTypePinned, cudaMemLocationTypeDevice };
struct cudaMemPoolProps {
  int allocType;
  std::pair<int, int> location;
};
using cudaMemPool_t = int;
using cudaStream_t = void *;
constexpr void *cudaStreamLegacy = nullptr;

struct dim3 {
  unsigned x, y, z;
  dim3(unsigned x = 1, unsigned y = 1, unsigned z = 1) : x(x), y(y), z(z) {}
};
inline dim3 threadIdx, blockIdx, blockDim, gridDim;

namespace cuda_stand_in {

inline cudaError_t lastError = cudaSuccess;

/// One row of a block. Its threads are fibers if the first one meets a barrier, and otherwise plain
/// calls.
class Block {
public:
  static inline void (*body)(const void *);
  static inline const void *arguments;

  static void run() {
    waited = false;
    start(0);
    for (threadIdx.x = 1; threadIdx.x < blockDim.x && !waited; ++threadIdx.x)
      body(arguments);
    for (unsigned thread = 1; thread < blockDim.x && waited; ++thread)
      start(thread);
    while (std::exchange(waited, false))
      for (unsigned thread = 0; thread < blockDim.x; ++thread)
        resume(thread);
  }

  static void wait() {
    if (!running) {
      fputs("a thread meets a barrier that the first one of its block did not\n", stderr);
      abort();
    }
    waited = running->isWaiting = true;
    swapcontext(&running->context, &scheduler);
  }

  /// Whether it is in a frame of the thread that is running.
  static bool isLocal(const void *address) {
    const void *end = running ? running->stack + sizeof running->stack : arguments;
    return address > __builtin_frame_address(0) && address < end;
  }

private:
  struct Fiber {
    ucontext_t context;
    bool isWaiting;
    char stack[1 << 20];
  };

  static void start(unsigned thread) {
    if (!fibers[thread])
      fibers[thread] = static_cast<Fiber *>(malloc(sizeof(Fiber)));
    Fiber &fiber = *fibers[thread];
    getcontext(&fiber.context);
    fiber.context.uc_stack = {fiber.stack, 0, sizeof fiber.stack};
    fiber.context.uc_link = &scheduler;
    makecontext(&fiber.context, [] { body(arguments); }, 0);
    fiber.isWaiting = true;
    resume(thread);
  }

  static void resume(unsigned thread) {
    if (!std::exchange(fibers[thread]->isWaiting, false))
      return;
    threadIdx.x = thread;
    running = fibers[thread];
    swapcontext(&scheduler, &running->context);
    running = nullptr;
  }

  static inline Fiber *fibers[1024], *running;
  static inline ucontext_t scheduler;
  static inline bool waited;
};

template <class Kernel>
auto launch(Kernel kernel, dim3 grid, dim3 block, size_t sharedBytes = 0, cudaStream_t = nullptr) {
  return [=](auto... arguments) {
    const unsigned threads = block.x * block.y;
    if (grid.x == 0 || grid.y > 65535 || threads == 0 || threads > 1024 || sharedBytes > 48 << 10) {
      lastError = cudaErrorInvalidConfiguration;
      return;
    }
    const auto call = [&] { kernel(arguments...); };
    Block::arguments = &call;
    Block::body = [](const void *bound) { (*static_cast<decltype(&call)>(bound))(); };
    blockDim = block;
    gridDim = grid;
    for (blockIdx.z = 0; blockIdx.z < grid.z; ++blockIdx.z)
      for (blockIdx.y = 0; blockIdx.y < grid.y; ++blockIdx.y)
        for (blockIdx.x = 0; blockIdx.x < grid.x; ++blockIdx.x)
          for (threadIdx.y = 0; threadIdx.y < block.y; ++threadIdx.y)
            Block::run();
  };
}

} // namespace cuda_stand_in

inline void __syncthreads() { cuda_stand_in::Block::wait(); }
inline bool __isLocal(const void *address) { return cuda_stand_in::Block::isLocal(address); }

// Threads take turns only at barriers.
#define ATOMIC(name, result)                                                                       \
  template <class T> T name(T *a, T b) { return std::exchange(*a, result); }
ATOMIC(atomicAdd, *a + b)
ATOMIC(atomicMin, *a < b ? *a : b)
ATOMIC(atomicMax, *a > b ? *a : b)
ATOMIC(atomicAnd, *a &b)
ATOMIC(atomicOr, *a | b)
ATOMIC(atomicXor, *a ^ b)
ATOMIC(atomicExch, b)
#undef ATOMIC
template <class T> T atomicCAS(T *a, T b, T c) { return std::exchange(*a, *a == b ? c : *a); }
// NOLINTEND(bugprone-reserved-identifier, bugprone-macro-parentheses)

#ifndef STAND_IN_DEVICES
#define STAND_IN_DEVICES 1
#endif

namespace cuda_stand_in {
inline thread_local int currentDevice = 0;
inline int allocations[STAND_IN_DEVICES];
} // namespace cuda_stand_in

/// A pool is known by its device. New memory holds a pattern, so that a read of what was never
/// written shows.
template <class T>
cudaError_t cudaMallocFromPoolAsync(T **memory, size_t size, cudaMemPool_t pool, cudaStream_t) {
  ++cuda_stand_in::allocations[pool];
  *memory = static_cast<T *>(memset(malloc(size), 0xcd, size));
  return cudaSuccess;
}
template <class T> cudaError_t cudaMallocAsync(T **memory, size_t size, cudaStream_t queue) {
  return cudaMallocFromPoolAsync(memory, size, cuda_stand_in::currentDevice, queue);
}
inline cudaError_t cudaFreeAsync(void *memory, cudaStream_t) {
  free(memory);
  return cudaSuccess;
}
inline cudaError_t cudaMemsetAsync(void *to, int value, size_t size, cudaStream_t) {
  memset(to, value, size);
  return cudaSuccess;
}
inline cudaError_t cudaMemcpy2DAsync(void *to, size_t pitch, const void *from, size_t fromPitch,
                                     size_t size, size_t rows, cudaMemcpyKind, cudaStream_t) {
  for (size_t row = 0; row < rows; ++row)
    memcpy(static_cast<char *>(to) + row * pitch, static_cast<const char *>(from) + row * fromPitch,
           size);
  return cudaSuccess;
}
inline cudaError_t cudaMemcpyAsync(void *to, const void *from, size_t size, cudaMemcpyKind kind,
                                   cudaStream_t queue) {
  return cudaMemcpy2DAsync(to, 0, from, 0, size, 1, kind, queue);
}

inline cudaError_t cudaGetLastError() {
  return std::exchange(cuda_stand_in::lastError, cudaSuccess);
}
inline const char *cudaGetErrorString(cudaError_t) { return "invalid configuration"; }
inline cudaError_t cudaStreamSynchronize(cudaStream_t) { return cudaSuccess; }
inline cudaError_t cudaDeviceSynchronize() { return cudaSuccess; }
inline cudaError_t cudaMemPoolTrimTo(cudaMemPool_t, size_t) { return cudaSuccess; }
inline cudaError_t cudaStreamQuery(cudaStream_t) { return cudaSuccess; }
inline cudaError_t cudaSetDevice(int device) {
  if (device >= STAND_IN_DEVICES)
    return cuda_stand_in::lastError = cudaErrorInvalidValue;
  cuda_stand_in::currentDevice = device;
  return cudaSuccess;
}
inline cudaError_t cudaGetDevice(int *device) {
  *device = cuda_stand_in::currentDevice;
  return cudaSuccess;
}
inline cudaError_t cudaGetDeviceCount(int *count) {
  *count = STAND_IN_DEVICES;
  return cudaSuccess;
}
inline cudaError_t cudaMemPoolCreate(cudaMemPool_t *pool, const cudaMemPoolProps *properties) {
  *pool = properties->location.second;
  return cudaSuccess;
}
inline cudaError_t cudaMemPoolSetAttribute(cudaMemPool_t, cudaMemPoolAttr, void *) {
  return cudaSuccess;
}
