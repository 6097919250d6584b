// Short ways for a test to make a stream and to look at it.
#pragma once

#include "Kernels.h"

#include <gmock/gmock.h>

#include <numeric>
#include <vector>

using brook::Stream;
using testing::AllOf;
using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;

// From Kernels.br.
void chain(brook::stream a, brook::stream b, brook::stream t, brook::stream r);
int sumOfSuccessors(brook::stream a, int length);

/// Extents are slowest first.
template <class T = int, class... Extents> Stream<T> blank(Extents... extents) {
  return Stream<T>(brook::abi::shape(extents...));
}

template <class T = int> Stream<T> streamOf(const std::vector<T> &values) {
  Stream<T> result = blank<T>(values.size());
  result.read(values.data());
  return result;
}

/// 0, 1, 2 and so on.
template <class... Extents> Stream<int> counting(Extents... extents) {
  std::vector<int> values((extents * ...));
  std::iota(values.begin(), values.end(), 0);
  Stream<int> result = blank(extents...);
  result.read(values.data());
  return result;
}

/// What `contents` gives for an element that the stream did not write.
constexpr int untouched = -77;

/// The view's elements as scalars of type T.
template <class T = int> std::vector<T> contents(const brook::stream &of) {
  std::size_t bytes = of->getElementSize();
  for (unsigned axis = 0; axis < of->getDimension(); ++axis)
    bytes *= of->getDomainMax()[axis] - of->getDomainMin()[axis];
  std::vector<T> values(bytes / sizeof(T), T(untouched));
  of.write(values.data());
  return values;
}

/// Takes the stream's error code and its log.
MATCHER_P2(Reports, code, text, "") {
  const BRerror found = arg.error();
  const std::string log = arg.errorLog();
  *result_listener << "which reports " << found << ": " << log;
  return found == code && log.find(text) != std::string::npos;
}

namespace brook {
inline void PrintTo(const stream &, std::ostream *out) { *out << "a stream"; }
template <class T> void PrintTo(const Stream<T> &, std::ostream *out) { *out << "a stream"; }
} // namespace brook
