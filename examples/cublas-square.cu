// The CUDA half of cublas.br. It is a file of its own because a .br file already has float4 and the
// other vector types, which CUDA's headers would define again.
#include <cstdio>
#include <cstdlib>
#include <cublas_v2.h>

static void check(cublasStatus_t status) {
  if (status != CUBLAS_STATUS_SUCCESS) {
    std::fprintf(stderr, "cuBLAS: %s\n", cublasGetStatusString(status));
    std::exit(1);
  }
}

/// On Brook's own queue, the product runs after the kernels before it and ahead of those after it.
void squareWithCublas(void *queue, int size, const float *matrix, float *square) {
  const float one = 1, zero = 0;
  cublasHandle_t cublas;
  check(cublasCreate(&cublas));
  check(cublasSetStream(cublas, static_cast<cudaStream_t>(queue)));
  check(cublasSgemm(cublas, CUBLAS_OP_N, CUBLAS_OP_N, size, size, size, &one, matrix, size, matrix,
                    size, &zero, square, size));
  check(cublasDestroy(cublas));
}
