// What all CUDA peers share.
#pragma once

#include <cstdio>
#include <cstdlib>
#include <cuda_runtime.h>

namespace cudaPeer {

inline cudaStream_t queue;

inline void check(cudaError_t status = cudaGetLastError()) {
  if (status == cudaSuccess)
    return;
  std::fprintf(stderr, "bench: CUDA: %s\n", cudaGetErrorString(status));
  std::exit(1);
}

} // namespace cudaPeer
