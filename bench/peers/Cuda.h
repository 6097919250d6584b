// Hand-written CUDA, CUB, Thrust and cuBLAS, on Brook's queue. A failure ends the program.
// The declarations are weak, so that the benchmarks also build where there is no nvcc.
#pragma once

#include <cstddef>

namespace cudaPeer {

// CudaLibraries.cu

/// Given null, the peers get a queue of their own.
[[gnu::weak]] void start(void *queue);
[[gnu::weak]] void copy(void *to, const void *from, std::size_t bytes);
/// cudaMemcpy, in either direction.
[[gnu::weak]] void transfer(void *to, const void *from, std::size_t bytes);

enum class Operand { Float, Float4, Int, Double };
[[gnu::weak]] void sum(Operand operand, const void *from, long count, void *result);
[[gnu::weak]] void maximum(Operand operand, const void *from, long count, void *result);
[[gnu::weak]] float sumToHost(const float *from, long count);
/// Each sums the values above `limit`.
[[gnu::weak]] float transformThenSum(const float *from, long count, float limit, float *temporary);
[[gnu::weak]] float transformReduce(const float *from, long count, float limit);
/// Keeps the values above `limit`, and gives their number.
[[gnu::weak]] long select(const float *from, long count, float limit, float *to);
/// 256 bins: one for each byte, or even ones from 0 to 1.
[[gnu::weak]] void histogramOfBytes(const unsigned char *from, long count, int *bins);
[[gnu::weak]] void histogramOfFloats(const float *from, long count, int *bins);

// CudaBlas.cu. Matrices are square and row-major.

[[gnu::weak]] void sgemm(const float *a, const float *b, float *c, int n);
/// A times the transpose of B.
[[gnu::weak]] void dgemmTransposed(const double *a, const double *b, double *c, int n);
[[gnu::weak]] void sgemv(const float *a, const float *x, float *y, int n);

// CudaKernels.cu. Where there is a `width`, it is the elements that a thread takes: 1 or 4.

[[gnu::weak]] void blackScholes(int width, const float *price, const float *strike,
                                const float *years, float *call, float *put, int count, float rate,
                                float volatility);
[[gnu::weak]] void mandelbrot(int *steps, int side, int limit);
[[gnu::weak]] void attract(const void *bodies, void *forces, int count);
[[gnu::weak]] void multiplySparse(const float *values, const int *columns, const float *x, float *y,
                                  int rows, int perRow);
[[gnu::weak]] void bitonicSort(const float *from, float *to, int count);
[[gnu::weak]] void hash(const unsigned *from, unsigned *to, int count);
[[gnu::weak]] void stencil(int radius, const float *from, float *to, int side);
[[gnu::weak]] void multiply(const float *a, const float *b, float *c, int n);
[[gnu::weak]] void increment(const float *from, float *to, int count);

} // namespace cudaPeer
