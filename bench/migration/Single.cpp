// One map and one reduction on their own, to be migrated.
#include "../callers/Streams.h"

#include "kernels/cg.h"

namespace bench {
namespace {

const Side axpySide("axpy", Role::Brook, [](Size size) {
  int n = size.n;
  auto x = makeStream<float>(n), y = makeStream<float>(n), r = makeStream<float>(n);
  auto run = [&] {
    for (int i = 0; i < size.steps; i++)
      cgAxpy(3.0F, x, y, r);
    r.finish();
  };
  measureProgram([&] { x.read(noise(n, 1).data()), y.read(noise(n, 2).data()); }, run,
                 [&] { return fetch<float>(r, n); });
});

const Side sumSide("sum", Role::Brook, [](Size size) {
  auto x = makeStream<float>(size.n);
  float total = 0;
  measureProgram([&] { x.read(noise(size.n, 1).data()); }, [&] { cgSum(x, total); },
                 [&] { return std::vector<float>{total}; });
});

} // namespace
} // namespace bench
