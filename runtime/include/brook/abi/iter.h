// Iterator streams, whose elements are computed from their positions.
#ifndef BROOK_ABI_ITER_H
#define BROOK_ABI_ITER_H

#pragma pack(push)
#pragma pack()

#include "stream.h"

namespace brook {
namespace abi {

struct Iteration {
  Shape shape;
  unsigned width;
  float start[4];
  float end[4]; ///< Excluded.
};

/// An iterator's start or end, converted as a kernel would: a scalar fills every component.
struct Bound {
  float x, y, z, w;

  Bound(float all) : x(all), y(all), z(all), w(all) {}
  Bound(const float2 &v) : x(v.x), y(v.y), z(0), w(0) {}
  Bound(const float3 &v) : x(v.x), y(v.y), z(v.z), w(0) {}
  Bound(const float4 &v) : x(v.x), y(v.y), z(v.z), w(v.w) {}
};

template <class Type> Iteration iterate(const Shape &shape, Bound start, Bound end) {
  static_assert(Element<Type>::scalar == Scalar::Float, "an iterator has float to float4 elements");
  return {shape,
          Element<Type>::width,
          {start.x, start.y, start.z, start.w},
          {end.x, end.y, end.z, end.w}};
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

#pragma pack(pop)
#endif
