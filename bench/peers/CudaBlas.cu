// Peers from cuBLAS, whose matrices are column-major: so the operands are swapped or transposed.
#include "Cuda.h"
#include "CudaQueue.h"

#include <cublas_v2.h>

namespace cudaPeer {
namespace {

void checkBlas(cublasStatus_t status) {
  if (status == CUBLAS_STATUS_SUCCESS)
    return;
  std::fprintf(stderr, "bench: cuBLAS: %s\n", cublasGetStatusString(status));
  std::exit(1);
}

cublasHandle_t handle() {
  static cublasHandle_t made;
  if (!made) {
    checkBlas(cublasCreate(&made));
    checkBlas(cublasSetStream(made, queue));
  }
  return made;
}

} // namespace

void sgemm(const float *a, const float *b, float *c, int n) {
  const float one = 1, zero = 0;
  checkBlas(
      cublasSgemm(handle(), CUBLAS_OP_N, CUBLAS_OP_N, n, n, n, &one, b, n, a, n, &zero, c, n));
}

void dgemmTransposed(const double *a, const double *b, double *c, int n) {
  const double one = 1, zero = 0;
  checkBlas(
      cublasDgemm(handle(), CUBLAS_OP_T, CUBLAS_OP_N, n, n, n, &one, b, n, a, n, &zero, c, n));
}

void sgemv(const float *a, const float *x, float *y, int n) {
  const float one = 1, zero = 0;
  checkBlas(cublasSgemv(handle(), CUBLAS_OP_T, n, n, &one, a, n, x, 1, &zero, y, 1));
}

} // namespace cudaPeer
