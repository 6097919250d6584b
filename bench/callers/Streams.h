// What the callers share. They are plain C++, so brookc sees their kernels and none of their calls.
#pragma once

#include "../Versions.h"

#include <brook/Stream.h>
#include <stdexcept>

namespace bench {

/// A stream with these extents, x first.
template <class T, class... Extents> brook::Stream<T> makeStream(Extents... extents) {
  unsigned dimensions[] = {static_cast<unsigned>(extents)...};
  return brook::Stream<T>(sizeof...(extents), dimensions);
}

template <class Scalar, class T>
std::vector<Scalar> fetch(const brook::Stream<T> &from, std::size_t scalars) {
  std::vector<Scalar> values(scalars);
  from.write(values.data());
  if (from.error() != brook::BR_NO_ERROR)
    throw std::runtime_error(from.errorLog());
  return values;
}

/// Measures a program's one Brook version, whose `run` waits for its work.
inline void measureProgram(const Action &reset, const Action &run,
                           const std::function<Result()> &result) {
  measureVersions({{"as written", reset, run, result}});
}

} // namespace bench
