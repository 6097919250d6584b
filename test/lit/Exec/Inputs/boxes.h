// Views of any rank inside larger streams, with a copy on the host, for the tests of the drivers.
#pragma once

#include <array>
#include <brook/abi/stream.h>
#include <stdio.h>
#include <vector>

/// x first.
using Point = std::array<int, 4>;

inline long volume(const Point &extent) { return 1L * extent[0] * extent[1] * extent[2] * extent[3]; }

inline Point pointAt(long index, const Point &extent) {
  Point point;
  for (int axis = 0; axis < 4; index /= extent[axis++])
    point[axis] = int(index % extent[axis]);
  return point;
}

inline long indexAt(const Point &point, const Point &extent) {
  return point[0] + extent[0] * (point[1] + extent[1] * (point[2] + 1L * extent[2] * point[3]));
}

inline unsigned scramble(long index) {
  const unsigned bits = unsigned(index + 1) * 2654435761U;
  return (bits ^ bits >> 15) * 2246822519U >> 7;
}

/// Elements of `Width` scalars, each a whole number below `limit`. Along x and y, `before` and
/// `after` elements lie outside the view.
template <class Element, class Scalar, int Width = sizeof(Element) / sizeof(Scalar)> struct Box {
  Point extent, outer, start;
  brook::Stream<Element> whole, view;
  std::vector<Scalar> host;

  explicit Box(Point size, int before = 0, int after = 0, unsigned limit = 100)
      : extent(size), outer(size), start{before, size[1] > 1 ? before : 0, 0, 0} {
    outer[0] += before + after;
    outer[1] += size[1] > 1 ? before + after : 0;
    whole = brook::Stream<Element>(brook::abi::shape(outer[3], outer[2], outer[1], outer[0]));
    view = whole.domain(int4(start[0], start[1], 0, 0),
                        int4(start[0] + size[0], start[1] + size[1], size[2], size[3]));
    host.resize(volume(outer) * Width);
    for (size_t i = 0; i < host.size(); i++)
      host[i] = Scalar(scramble(long(i) + before) % limit);
    streamRead(whole, host.data());
  }

  Scalar *at(const Point &p) {
    return &host[Width * indexAt({p[0] + start[0], p[1] + start[1], p[2], p[3]}, outer)];
  }

  /// The scalars that differ from the host's, outside the view too.
  long wrong() const {
    std::vector<Scalar> actual(host.size());
    streamWrite(whole, actual.data());
    long count = 0;
    for (size_t i = 0; i < host.size(); i++)
      count += actual[i] != host[i];
    return count;
  }
};

template <class Visit> void forEachPoint(const Point &extent, Visit visit) {
  for (long i = 0, count = volume(extent); i < count; i++)
    visit(pointAt(i, extent));
}
