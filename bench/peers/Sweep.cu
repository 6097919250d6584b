// The sweep's ports, with one thread for each element.
#include "CudaVersions.h"
#include "SweepPorts.h"

namespace bench {
namespace {

template <class Port>
__global__ void each(const float *first, const float *second, int n, int rows, int radius,
                     float *out) {
  if (const int x = threadX(), y = threadY(); x < n && y < rows)
    Port::compute(first, second, n, radius, x, y, out);
}

template <class Port> void port(Size size) {
  const int n = size.n, rows = Port::rows(n);
  Buffer<float> first(Port::first(n).size()), second(Port::second(n).size());
  Buffer<float> out(Port::width * n * rows);
  first.load(Port::first(n));
  second.load(Port::second(n));
  const auto run = [&] {
    each<Port><<<OVER2(n, rows), 0, queue>>>(first, second, n, rows, sweepRadius, out);
    check();
  };
  measureVersions({{"port", [&] { out.poison(); }, run, [&] { return out.fetch(); }}});
}

const Side products("product", Role::Cuda, port<ProductPort>);
const Side stencils("stencil", Role::Cuda, port<StencilPort>);
const Side convolutions("convolution", Role::Cuda, port<ConvolutionPort>);
const Side pairs("pairs", Role::Cuda, port<PairsPort>);

} // namespace
} // namespace bench
