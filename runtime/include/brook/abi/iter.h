// Iterator streams, whose elements are computed from their positions.
#ifndef BROOK_ABI_ITER_H
#define BROOK_ABI_ITER_H

#include "stream.h"

namespace brook {
namespace abi {

struct Iteration {
  Shape shape;
  unsigned width;
  float start[4];
  float end[4]; ///< Excluded.
};

template <class T> Iteration iterate(const Shape &shape, const T &start, const T &end) {
  static_assert(Element<T>::scalar == Scalar::Float, "an iterator has float to float4 elements");
  Iteration result = {shape, Element<T>::width, {}, {}};
  __builtin_memcpy(result.start, &start, sizeof(T));
  __builtin_memcpy(result.end, &end, sizeof(T));
  return result;
}

} // namespace abi

/// A read-only stream. It takes memory only if it is used as anything but an `iter` parameter.
class BROOK_API iter : public stream {
public:
  explicit iter(const abi::Iteration &iteration, abi::Location where = abi::Location::caller());

  /// Stanford's form: the extents slowest first, -1, the start's components, then the end's.
  template <class... Numbers> iter(StreamType type, Numbers... numbers) {
    const double list[] = {static_cast<double>(numbers)...};
    createFromList(type, list, sizeof...(Numbers));
  }

private:
  void createFromList(StreamType type, const double *list, unsigned count);
};

} // namespace brook

#endif
