// Calls every spelling of the sweep's computations. A run does not wait, so launches follow each
// other closely, as the port's do.
#include "../SweepInputs.h"
#include "Streams.h"

#include "kernels/sweep-convolution.h"
#include "kernels/sweep-pairs.h"
#include "kernels/sweep-product.h"
#include "kernels/sweep-stencil.h"

#include <brook/brook.hpp>
#include <limits>

namespace bench {
namespace {

/// The same elements in rows, and along one axis.
template <class T> struct Layouts {
  brook::Stream<T> plane, line;

  Layouts(int columns, int rows)
      : plane(makeStream<T>(columns, rows)), line(makeStream<T>(columns * rows)) {}
  Layouts(int columns, int rows, const std::vector<float> &values) : Layouts(columns, rows) {
    plane.read(values.data());
    line.read(values.data());
  }
};

template <class T> class Spellings {
public:
  Spellings(int columns, int rows)
      : out(columns, rows), positions(brook::__BRTFLOAT2, rows, columns, -1, 0.0F, 0.0F,
                                      static_cast<float>(columns), static_cast<float>(rows)),
        nans((std::is_same_v<T, float4> ? 4 : 1) * columns * rows,
             std::numeric_limits<float>::quiet_NaN()) {}

  /// Adds a kernel that takes these arguments, and then an output with rows.
  template <class Kernel, class... Arguments>
  void add(const char *name, Kernel &kernel, const Arguments &...arguments) {
    addOver(out.plane, name, kernel, arguments...);
  }
  template <class Kernel, class... Arguments>
  void addOverLine(const char *name, Kernel &kernel, const Arguments &...arguments) {
    addOver(out.line, name, kernel, arguments...);
  }
  template <class Kernel, class... Arguments>
  void addWithIterator(Kernel &kernel, const Arguments &...arguments) {
    add("iterator", kernel, positions, arguments...);
  }
  void measure() const { measureVersions(versions); }

private:
  template <class Kernel, class... Arguments>
  void addOver(const brook::Stream<T> &to, const char *name, Kernel &kernel,
               const Arguments &...arguments) {
    versions.push_back({name, [this, to] { to.read(nans.data()); },
                        [&kernel, to, arguments...] { kernel(arguments..., to); },
                        [this, to] { return fetch<float>(to, nans.size()); }});
  }

  Layouts<T> out;
  brook::iter positions;
  std::vector<float> nans;
  std::vector<Version> versions;
};

/// Past this size a float cannot number the elements, so the spellings that try are left out.
bool floatsCanIndex(int n) { return n * n <= 1 << std::numeric_limits<float>::digits; }

const Side products("product", Role::Brook, [](Size size) {
  const int n = size.n;
  const Layouts<float> a(n, n, ProductInputs::first(n)), b(n, n, ProductInputs::second(n));
  Spellings<float> all(n, n);
  all.add("for", sweepProductFor, a.plane, b.plane, n);
  all.add("while", sweepProductWhile, a.plane, b.plane, n);
  all.add("down", sweepProductDown, a.plane, b.plane, n);
  all.add("<=", sweepProductInclusive, a.plane, b.plane, n);
  all.add("step", sweepProductStep, a.plane, b.plane, n);
  all.add("vector", sweepProductVector, a.plane, b.plane, n);
  all.add("flat int", sweepProductFlatInt, a.line, b.line, n);
  all.addWithIterator(sweepProductIterator, a.plane, b.plane, n);
  all.add("helper", sweepProductHelper, a.plane, b.plane, n);
  if (floatsCanIndex(n)) {
    all.add("flat", sweepProductFlat, a.line, b.line, n);
    all.addOverLine("fmod", sweepProductFmod, a.plane, b.plane, n);
  }
  all.measure();
});

const Side stencils("stencil", Role::Brook, [](Size size) {
  const int n = size.n;
  const Layouts<float> image(n, n, ImageInputs::first(n));
  Spellings<float> all(n, n);
  all.add("written out", sweepStencilWrittenOut, image.plane);
  all.add("<=", sweepStencilInclusive, image.plane);
  all.add("while", sweepStencilWhile, image.plane);
  all.add("down", sweepStencilDown, image.plane);
  all.add("vector", sweepStencilVector, image.plane);
  all.add("flat int", sweepStencilFlatInt, image.line, n);
  all.add("fmod", sweepStencilFmod, image.plane);
  all.addWithIterator(sweepStencilIterator, image.plane);
  all.add("helper", sweepStencilHelper, image.plane);
  all.add("if", sweepStencilIf, image.plane, n);
  all.measure();
});

const Side convolutions("convolution", Role::Brook, [](Size size) {
  const int n = size.n, radius = sweepRadius;
  const Layouts<float> image(n, n, ImageInputs::first(n));
  const Layouts<float> weights(sweepTaps, sweepTaps, ImageInputs::second(n));
  Spellings<float> all(n, n);
  all.add("for", sweepConvolutionFor, image.plane, weights.plane, radius);
  all.add("while", sweepConvolutionWhile, image.plane, weights.plane, radius);
  all.add("down", sweepConvolutionDown, image.plane, weights.plane, radius);
  all.add("<=", sweepConvolutionInclusive, image.plane, weights.plane, radius);
  all.add("step", sweepConvolutionStep, image.plane, weights.line, radius);
  all.add("vector", sweepConvolutionVector, image.plane, weights.plane, radius);
  all.add("flat int", sweepConvolutionFlatInt, image.line, weights.line, radius, n);
  all.add("fmod", sweepConvolutionFmod, image.plane, weights.line, radius);
  all.addWithIterator(sweepConvolutionIterator, image.plane, weights.plane, radius);
  all.add("helper", sweepConvolutionHelper, image.plane, weights.plane, radius);
  all.measure();
});

const Side pairs("pairs", Role::Brook, [](Size size) {
  const int n = size.n, rows = PairsInputs::rows(n);
  const Layouts<float4> bodies(n, rows, PairsInputs::first(n));
  Spellings<float4> all(n, rows);
  all.add("for", sweepPairsFor, bodies.plane, bodies.plane, n, rows);
  all.add("while", sweepPairsWhile, bodies.plane, bodies.plane, n, rows);
  all.add("down", sweepPairsDown, bodies.plane, bodies.plane, n, rows);
  all.add("<=", sweepPairsInclusive, bodies.plane, bodies.plane, n, rows);
  all.add("step", sweepPairsStep, bodies.plane, bodies.plane, n, rows);
  all.add("vector", sweepPairsVector, bodies.plane, bodies.plane, n, rows);
  all.add("flat", sweepPairsFlat, bodies.plane, bodies.line, n, rows);
  all.add("fmod", sweepPairsFmod, bodies.plane, bodies.plane, n, rows);
  all.addWithIterator(sweepPairsIterator, bodies.plane, n, rows);
  all.add("helper", sweepPairsHelper, bodies.plane, bodies.plane, n, rows);
  all.measure();
});

} // namespace
} // namespace bench
