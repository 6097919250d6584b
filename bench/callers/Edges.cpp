// A program of five kernels, which is also the one whose start-up is timed.
#include "Streams.h"

#include "kernels/edges.h"

namespace bench {
namespace {

int countEdges(brook::Stream<float> &image, int n) {
  auto field = [&] { return makeStream<float>(n, n); };
  auto smooth = field(), gx = field(), gy = field(), magnitude = field();
  auto flags = makeStream<int>(n, n);
  int total = 0;
  edgeBlur(image, smooth);
  edgeSobel(smooth, gx, gy);
  edgeMagnitude(gx, gy, magnitude);
  edgeThreshold(magnitude, 0.6F, flags);
  edgeCount(flags, total);
  return total;
}

const Side edgesSide("edges", Role::Brook, [](Size size) {
  int n = size.n, total = 0;
  auto image = makeStream<float>(n, n);
  measureProgram([&] { image.read(noise(n * n, 1).data()); }, [&] { total = countEdges(image, n); },
                 [&] { return std::vector<double>{double(total)}; });
});

} // namespace
} // namespace bench
