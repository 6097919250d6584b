// What a workload needs: sizes, random inputs, checks against the host's own arithmetic, and a
// timer. Each measurement goes to standard output as a line of JSON, for run.py.
#pragma once

#include "Random.h"

#include <brook/native.h>

#include <cmath>
#include <functional>
#include <string>
#include <vector>

namespace bench {

/// A static Workload adds itself to the program, which runs those whose names match its pattern.
struct Workload {
  Workload(const std::string &name, std::function<void()> run);
};

/// The width of a square stream of the usual size: 16384, unless the command line says otherwise.
long side();
inline long count() { return side() * side(); }

bool onCuda();
bool onCpu();
/// They use Brook's queue if it is CUDA's, and otherwise the default one.
void startCudaPeers();

/// Runs them in turn, each for the warm-up time and then until libbrook has nothing left to compile
/// and time, as in a program that has been running for a while.
void warmUp(const std::vector<std::function<void()>> &runs);

/// The mean time of `repeats` runs, to the completion of all that they queued.
double secondsFor(long repeats, const std::function<void()> &run);

/// Times `run` to completion, and reports the median. `work` is the bytes or operations of one run.
/// If `isRight` then says no, it reports an error instead, and the program's status is 1.
void measure(const std::string &name, double work, const std::function<void()> &run,
             const std::function<bool()> &isRight);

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
