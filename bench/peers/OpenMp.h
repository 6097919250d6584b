// The CPU's peers: C++ loops with OpenMP, compiled with -O3 -march=native.
#pragma once

namespace openMpPeer {

void saxpy(float a, const float *x, const float *y, float *result, long count);
float sum(const float *from, long count);
void stencil(const float *from, float *to, int side);
void mandelbrot(int *steps, int side, int limit);
void blackScholes(const float *price, const float *strike, const float *years, float *call,
                  float *put, long count, float rate, float volatility);

} // namespace openMpPeer
