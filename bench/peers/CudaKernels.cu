// The applications' algorithms by hand, with the divisions and roots that Brook uses. Sizes are
// multiples of the groups, so no kernel tests its bounds.
#include "Cuda.h"
#include "CudaQueue.h"
#include "Formulas.h"

namespace cudaPeer {
namespace {

constexpr int groupSize = 256;

template <int Width> struct alignas(4 * Width) Floats {
  float item[Width];
};

__device__ int threadNumber() { return blockIdx.x * blockDim.x + threadIdx.x; }
__device__ int rowNumber() { return blockIdx.y * blockDim.y + threadIdx.y; }

template <int Width>
__global__ void priceOptions(const float *price, const float *strike, const float *years,
                             float *call, float *put, float rate, float volatility) {
  using Packet = Floats<Width>;
  const int i = threadNumber();
  const Packet s = reinterpret_cast<const Packet *>(price)[i];
  const Packet k = reinterpret_cast<const Packet *>(strike)[i];
  const Packet t = reinterpret_cast<const Packet *>(years)[i];
  Packet c, p;
#pragma unroll
  for (int j = 0; j < Width; ++j)
    formula::blackScholes(s.item[j], k.item[j], t.item[j], rate, volatility, c.item[j], p.item[j]);
  reinterpret_cast<Packet *>(call)[i] = c;
  reinterpret_cast<Packet *>(put)[i] = p;
}

__global__ void countSteps(int *steps, int side, float pixel, int limit) {
  const int x = threadNumber(), y = rowNumber();
  steps[y * side + x] = formula::mandelbrot(x, y, pixel, limit);
}

/// Each thread has two bodies, and the group reads the others through shared memory.
__global__ void sumForces(const float4 *__restrict__ bodies, float4 *forces, int count) {
  __shared__ float4 tile[groupSize];
  const int mine = 2 * blockIdx.x * groupSize + threadIdx.x;
  const float4 self[] = {bodies[mine], bodies[mine + groupSize]};
  float4 force[2] = {};
  for (int first = 0; first < count; first += groupSize) {
    tile[threadIdx.x] = bodies[first + threadIdx.x];
    __syncthreads();
#pragma unroll 8
    for (int j = 0; j < groupSize; ++j) {
      const float4 other = tile[j];
#pragma unroll
      for (int k = 0; k < 2; ++k) {
        const float dx = other.x - self[k].x, dy = other.y - self[k].y, dz = other.z - self[k].z;
        const float inverse = rsqrtf(dx * dx + dy * dy + dz * dz + 0.01F);
        const float pull = other.w * inverse * inverse * inverse;
        force[k].x += dx * pull;
        force[k].y += dy * pull;
        force[k].z += dz * pull;
      }
    }
    __syncthreads();
  }
  forces[mine] = force[0];
  forces[mine + groupSize] = force[1];
}

__global__ void sumRow(const float *__restrict__ values, const int *__restrict__ columns,
                       const float *__restrict__ x, float *y, int rows, int perRow) {
  const int row = threadNumber();
  float sum = 0;
#pragma unroll 4
  for (int k = 0; k < perRow; ++k)
    sum += values[k * rows + row] * x[columns[k * rows + row]];
  y[row] = sum;
}

/// One thread orders one pair, in place.
__global__ void orderPairs(const float *from, float *to, int distance, int block) {
  const int pair = threadNumber();
  const int low = 2 * pair - (pair & (distance - 1));
  const float a = from[low], b = from[low + distance];
  const bool ascends = (low & block) == 0;
  to[low] = ascends ? fminf(a, b) : fmaxf(a, b);
  to[low + distance] = ascends ? fmaxf(a, b) : fminf(a, b);
}

__global__ void hashFour(const uint4 *from, uint4 *to) {
  const uint4 key = from[threadNumber()];
  to[threadNumber()] = {formula::hash(key.x), formula::hash(key.y), formula::hash(key.z),
                        formula::hash(key.w)};
}

template <int Radius> __global__ void blur(const float *__restrict__ from, float *to, int side) {
  const int x = threadNumber(), y = rowNumber();
  to[y * side + x] = formula::blur<Radius>(
      [=](int column, int row) {
        return from[min(max(row, 0), side - 1) * side + min(max(column, 0), side - 1)];
      },
      x, y);
}

__global__ void dotRowAndColumn(const float *__restrict__ a, const float *__restrict__ b, float *c,
                                int n) {
  const int x = threadNumber(), y = rowNumber();
  float sum = 0;
  for (int k = 0; k < n; ++k)
    sum += a[y * n + k] * b[k * n + x];
  c[y * n + x] = sum;
}

__global__ void addOne(const float *from, float *to) {
  to[threadNumber()] = from[threadNumber()] + 1;
}

template <class Kernel, class... Arguments>
void overLine(Kernel kernel, int threads, Arguments... arguments) {
  kernel<<<threads / groupSize, groupSize, 0, queue>>>(arguments...);
  check();
}

template <class Kernel, class... Arguments>
void overSquare(Kernel kernel, int side, Arguments... arguments) {
  kernel<<<dim3(side / 32, side / 8), dim3(32, 8), 0, queue>>>(arguments...);
  check();
}

} // namespace

void blackScholes(int width, const float *price, const float *strike, const float *years,
                  float *call, float *put, int count, float rate, float volatility) {
  overLine(width == 4 ? priceOptions<4> : priceOptions<1>, count / width, price, strike, years,
           call, put, rate, volatility);
}

void mandelbrot(int *steps, int side, int limit) {
  overSquare(countSteps, side, steps, side, 3.0F / side, limit);
}

void attract(const void *bodies, void *forces, int count) {
  overLine(sumForces, count / 2, static_cast<const float4 *>(bodies), static_cast<float4 *>(forces),
           count);
}

void multiplySparse(const float *values, const int *columns, const float *x, float *y, int rows,
                    int perRow) {
  overLine(sumRow, rows, values, columns, x, y, rows, perRow);
}

void bitonicSort(const float *from, float *to, int count) {
  for (int block = 2; block <= count; block *= 2)
    for (int distance = block / 2; distance > 0; distance /= 2)
      overLine(orderPairs, count / 2, block == 2 ? from : to, to, distance, block);
}

void hash(const unsigned *from, unsigned *to, int count) {
  overLine(hashFour, count / 4, reinterpret_cast<const uint4 *>(from),
           reinterpret_cast<uint4 *>(to));
}

void stencil(int radius, const float *from, float *to, int side) {
  overSquare(radius == 1 ? blur<1> : blur<2>, side, from, to, side);
}

void multiply(const float *a, const float *b, float *c, int n) {
  overSquare(dotRowAndColumn, n, a, b, c, n);
}

void increment(const float *from, float *to, int count) { overLine(addOne, count, from, to); }

} // namespace cudaPeer
