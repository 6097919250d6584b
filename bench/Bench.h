// What a workload needs: sizes, random inputs, checks against the host's own arithmetic, and a
// timer. Each measurement goes to standard output as a line of JSON, for run.py.
#pragma once

#include <brook/native.h>

#include <cmath>
#include <cstdint>
#include <functional>
#include <string>

namespace bench {

/// A static Workload adds itself to the program, which runs those whose names match its pattern.
struct Workload {
  Workload(const char *name, void (*run)());
};

/// The width of a square stream of the usual size: 16384, unless the command line says otherwise.
long side();
inline long count() { return side() * side(); }

bool onCuda();
bool onCpu();

/// Times `run` to completion, and reports the median. `work` is the bytes or operations of one run.
/// Ends the program if `isRight` then says no.
void measure(const std::string &name, double work, const std::function<void()> &run,
             const std::function<bool()> &isRight);

/// Inputs are functions of the index, so that checks need no copy of them.
inline std::uint32_t randomBits(long index, unsigned seed = 0) {
  std::uint32_t bits = static_cast<std::uint32_t>(index) * 0x9E3779B1U + (seed + 1) * 0x7FEB352DU;
  bits = (bits ^ bits >> 16) * 0x21F0AAADU;
  bits = (bits ^ bits >> 15) * 0x735A2D97U;
  return bits ^ bits >> 15;
}
inline float uniform(long index, unsigned seed = 0) {
  return static_cast<float>(static_cast<int>(randomBits(index, seed) >> 8)) * 0x1p-24F;
}

inline bool isNear(double value, double expected, double tolerance = 1e-6) {
  return std::fabs(value - expected) <= tolerance * (1 + std::fabs(expected));
}

/// Host memory from malloc, which lasts until the next call.
void *hostMemory(std::size_t bytes);

/// Sets scalar i of the stream to `value(i)`.
template <class T, class Value> void fill(const brook::stream &to, long scalars, Value value) {
  T *host = static_cast<T *>(hostMemory(scalars * sizeof(T)));
#pragma omp parallel for
  for (long i = 0; i < scalars; ++i)
    host[i] = static_cast<T>(value(i));
  streamRead(to, host);
}

inline void fillUniform(const brook::stream &to, long scalars, unsigned seed = 0) {
  fill<float>(to, scalars, [=](long i) { return uniform(i, seed); });
}

/// Whether `isRight(i, scalar)` holds for every scalar, or where it is costly, every `step`th.
template <class T, class IsRight>
bool holds(const brook::stream &of, long scalars, IsRight isRight, long step = 1) {
  T *host = static_cast<T *>(hostMemory(scalars * sizeof(T)));
  streamWrite(of, host);
  long wrong = of.error() == brook::BR_NO_ERROR ? 0 : 1;
#pragma omp parallel for reduction(+ : wrong)
  for (long i = 0; i < scalars; i += step)
    wrong += isRight(i, host[i]) ? 0 : 1;
  return wrong == 0;
}

/// Sums `value(i)` in double precision.
template <class Value> double total(long terms, Value value) {
  double sum = 0;
#pragma omp parallel for reduction(+ : sum)
  for (long i = 0; i < terms; ++i)
    sum += value(i);
  return sum;
}

/// Peers work on the same memory as Brook's kernels.
template <class T> T *memoryOf(const brook::stream &of) { return brook::native(of).data<T>(); }

} // namespace bench
