// The host side of the programs, as people wrote it in 2008.
#include "Streams.h"

#include "kernels/cg.h"
#include "kernels/chain.h"
#include "kernels/convolve.h"
#include "kernels/forces.h"
#include "kernels/hotspot.h"
#include "kernels/matvec.h"
#include "kernels/md5.h"
#include "kernels/product.h"
#include "kernels/scalar.h"
#include "kernels/tiny.h"

namespace bench {
namespace {

float dot(brook::Stream<float> &a, brook::Stream<float> &b, int n) {
  auto products = makeStream<float>(n, n);
  float total;
  cgMultiply(a, b, products);
  cgSum(products, total);
  return total;
}

const Side cgSide("cg", Role::Brook, [](Size size) {
  int n = size.n;
  auto field = [&] { return makeStream<float>(n, n); };
  auto b = field(), x = field(), r = field(), p = field(), q = field();
  auto solve = [&] {
    cgStart(b, x, r, p);
    float rr = dot(r, r, n);
    for (int i = 0; i < size.steps; i++) {
      cgLaplace(p, n, q);
      float alpha = rr / dot(p, q, n);
      cgAxpy(alpha, p, x, x);
      cgAxpy(-alpha, q, r, r);
      float next = dot(r, r, n);
      cgAxpy(next / rr, p, r, p);
      rr = next;
    }
    x.finish();
  };
  measureProgram([&] { b.read(noise(n * n, 1, -1, 1).data()); }, solve,
                 [&] { return fetch<float>(x, n * n); });
});

struct Vec {
  int n;
  brook::Stream<float> s;
  explicit Vec(int n) : n(n), s(makeStream<float>(n)) {}
};
Vec operator+(const Vec &a, const Vec &b) {
  Vec r(a.n);
  vecAdd(a.s, b.s, r.s);
  return r;
}
Vec operator-(const Vec &a, const Vec &b) {
  Vec r(a.n);
  vecSubtract(a.s, b.s, r.s);
  return r;
}
Vec operator*(const Vec &a, const Vec &b) {
  Vec r(a.n);
  vecMultiply(a.s, b.s, r.s);
  return r;
}
Vec operator/(const Vec &a, const Vec &b) {
  Vec r(a.n);
  vecDivide(a.s, b.s, r.s);
  return r;
}
Vec operator*(float k, const Vec &a) {
  Vec r(a.n);
  vecScale(k, a.s, r.s);
  return r;
}
Vec operator+(const Vec &a, float k) {
  Vec r(a.n);
  vecOffset(k, a.s, r.s);
  return r;
}
Vec root(const Vec &a) {
  Vec r(a.n);
  vecRoot(a.s, r.s);
  return r;
}

const Side chainSide("chain", Role::Brook, [](Size size) {
  int n = size.n;
  Vec x(n), y(n), z(n);
  auto reset = [&] {
    x.s.read(noise(n, 1).data()), y.s.read(noise(n, 2).data()), z.s.read(noise(n, 3).data());
  };
  auto run = [&] {
    for (int i = 0; i < size.steps; i++)
      y = 0.5F * (1.5F * x + y * z - x / (z + 2.0F)) + root(x * x + z * z);
    y.s.finish();
  };
  measureProgram(reset, run, [&] { return fetch<float>(y.s, n); });
});

const Side convolveSide("convolve", Role::Brook, [](Size size) {
  int n = size.n, radius = 8;
  auto image = makeStream<float>(n, n), half = makeStream<float>(n, n),
       done = makeStream<float>(n, n);
  auto weights = makeStream<float>(2 * radius + 1);
  auto run = [&] {
    convolveRows(image, weights, radius, half);
    convolveColumns(half, weights, radius, done);
    done.finish();
  };
  measureProgram(
      [&] { image.read(noise(n * n, 1).data()), weights.read(noise(2 * radius + 1, 2).data()); },
      run, [&] { return fetch<float>(done, n * n); });
});

const Side forcesSide("forces", Role::Brook, [](Size size) {
  int n = size.n;
  auto atoms = makeStream<float4>(n, n), force = makeStream<float4>(n, n);
  measureProgram([&] { atoms.read(noise(4 * n * n, 1, -3, 3).data()); },
                 [&] { allForces(atoms, atoms, n, n, force), force.finish(); },
                 [&] { return fetch<float>(force, 4 * n * n); });
});

const Side screenedSide("screened", Role::Brook, [](Size size) {
  int n = size.n;
  auto atoms = makeStream<float4>(n);
  auto force = makeStream<float3>(n);
  measureProgram([&] { atoms.read(screenedAtoms(n).data()); },
                 [&] { screenedForces(atoms, atoms, n, force), force.finish(); },
                 [&] { return fetch<float>(force, 3 * n); });
});

const Side hotspotSide("hotspot", Role::Brook, [](Size size) {
  int n = size.n;
  auto a = makeStream<float>(n, n), b = makeStream<float>(n, n), power = makeStream<float>(n, n);
  auto run = [&] {
    for (int i = 0; i < size.steps; i += 2) {
      hotspotStep(a, power, 0.2F, 0.01F, b);
      hotspotStep(b, power, 0.2F, 0.01F, a);
    }
    a.finish();
  };
  measureProgram([&] { a.read(noise(n * n, 1).data()), power.read(noise(n * n, 2).data()); }, run,
                 [&] { return fetch<float>(a, n * n); });
});

const Side matvecSide("matvec", Role::Brook, [](Size size) {
  int n = size.n;
  auto a = makeStream<float>(n, n), x = makeStream<float>(n), y = makeStream<float>(n);
  measureProgram([&] { a.read(noise(n * n, 1, -1, 1).data()), x.read(noise(n, 2, -1, 1).data()); },
                 [&] { rowTimesVector(a, x, n, y), y.finish(); },
                 [&] { return fetch<float>(y, n); });
});

const Side md5Side("md5", Role::Brook, [](Size size) {
  int n = size.n;
  auto keys = makeStream<uint4>(n), digests = makeStream<uint4>(n);
  measureProgram([&] { keys.read(noiseAs<unsigned>(4 * n, 1, 0, 4e9F).data()); },
                 [&] { md5Chain(keys, size.steps, digests), digests.finish(); },
                 [&] { return fetch<unsigned>(digests, 4 * n); });
});

template <class T, class Kernel> static void multiply(int n, Kernel &kernel) {
  auto a = makeStream<T>(n, n), b = makeStream<T>(n, n), c = makeStream<T>(n, n);
  measureProgram(
      [&] {
        a.read(noiseAs<T>(n * n, 1, -1, 1).data()), b.read(noiseAs<T>(n * n, 2, -1, 1).data());
      },
      [&] { kernel(a, b, n, c), c.finish(); }, [&] { return fetch<T>(c, n * n); });
}

const Side counted("product-for", Role::Brook,
                   [](Size size) { multiply<float>(size.n, productFor); });
const Side stepped("product-while", Role::Brook,
                   [](Size size) { multiply<float>(size.n, productWhile); });
const Side inDouble("product-double-nt", Role::Brook,
                    [](Size size) { multiply<double>(size.n, productDouble); });

template <class T, class Kernel> static void map(int n, Kernel &kernel, float low, float high) {
  auto in = makeStream<T>(n), out = makeStream<T>(n);
  measureProgram([&] { in.read(noiseAs<T>(n, 1, low, high).data()); },
                 [&] { kernel(in, out), out.finish(); }, [&] { return fetch<T>(out, n); });
}

const Side divergent("collatz", Role::Brook,
                     [](Size size) { map<unsigned>(size.n, collatz, 1, 1e5F); });
const Side library("waves", Role::Brook, [](Size size) { map<float>(size.n, dampedWaves, 0, 10); });

const Side tinySide("tiny", Role::Brook, [](Size size) {
  auto a = makeStream<float>(256), b = makeStream<float>(256), c = makeStream<float>(256);
  auto run = [&] {
    for (int i = 0; i < size.steps; i += 2) {
      tinyStep(0.5F, a, c, b);
      tinyStep(0.5F, b, c, a);
    }
    a.finish();
  };
  measureProgram([&] { a.read(noise(256, 1).data()), c.read(noise(256, 2).data()); }, run,
                 [&] { return fetch<float>(a, 256); });
});

} // namespace
} // namespace bench
