// Stanford's stream operators.
#ifndef BROOK_ABI_OPERATORS_H
#define BROOK_ABI_OPERATORS_H

#include "kernel.h"
#include "runtime.h"

namespace brook {

/// One float of infinity, which marks an empty slot, in a stream of that rank.
BROOK_API stream *sentinelStream(int rank);
BROOK_API float getSentinel();

namespace abi {
BROOK_API void readElement(const stream &from, void *to, const Shape &position);
BROOK_API void extentsOf(const stream &of, float *xFirst);
} // namespace abi

/// Copies one element to the host. The position is slowest first.
template <class... Indices> void readItem(StreamInterface *from, void *to, Indices... position) {
  abi::readElement(stream(from), to, abi::shape(position...));
}

} // namespace brook

using ::brook::sentinelStream; // NOLINT(misc-unused-using-decls)

// Host code tells a vout's padding from its elements with these. They hold under -ffast-math.
BROOK_API bool finite_float(float value);
BROOK_API bool isinf_float(float value);
BROOK_API bool isnan_float(float value);

inline void streamSwap(brook::stream &a, brook::stream &b) { a.swap(b); }

/// The extents of the whole stream, x first. Spare components are 0.
inline float4 streamSize(const brook::stream &of) {
  float extents[4];
  brook::abi::extentsOf(of, extents);
  return float4{extents[0], extents[1], extents[2], extents[3]};
}

/// Prints the whole stream on stdout, one row to a line. `flatten` has never had an effect.
BROOK_API void streamPrint(const brook::stream &values, bool flatten = false,
                           brook::abi::Location where = brook::abi::Location::caller());

// In both operators `op` is a reduction with no other parameters. They visit each position p of
// `to` in row-major order, on the host, with q = index[p] rounded to the nearest.

/// to[p] = from[q], and then from[q] = op(from[q], from[q]).
BROOK_API void streamGatherOp(const brook::stream &to, const brook::stream &index,
                              const brook::stream &from, const brook::abi::KernelBase &op,
                              brook::abi::Location where = brook::abi::Location::caller());
/// Folds from[q] into to[p].
BROOK_API void streamScatterOp(const brook::stream &to, const brook::stream &index,
                               const brook::stream &from, const brook::abi::KernelBase &op,
                               brook::abi::Location where = brook::abi::Location::caller());

#endif
