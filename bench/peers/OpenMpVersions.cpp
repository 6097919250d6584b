// The peers of the programs and the sweep on the CPU. Each port is the plain loop, and each tuned
// version runs instances in the lanes of a vector. Four are also in ISPC, if that is installed.
#include "../Versions.h"
#include "SweepPorts.h"

#include <algorithm>
#include <cmath>
#include <cstring>

#ifdef WITH_ISPC
#include "Programs.ispc.h"
#endif

#define INLINE inline __attribute__((always_inline))

#ifdef __AVX2__
// glibc's vector maths, which is within 4 units in the last place.
using Floats = float __attribute__((vector_size(32)));
// NOLINTNEXTLINE(bugprone-reserved-identifier)
extern "C" Floats _ZGVdN8v_expf(Floats), _ZGVdN8v_sinf(Floats), _ZGVdN8v_cosf(Floats);
#endif

namespace bench {
namespace {

#ifdef __AVX512F__
constexpr int Lanes = 16;
#else
constexpr int Lanes = 8;
#endif
using Words = unsigned __attribute__((vector_size(4 * Lanes)));

/// Times `body` over [0, count) in steps of `stride`, with `out` as the result.
template <class T, class Body>
void loop(const char *version, std::vector<T> &out, int count, int stride, Body body) {
  auto run = [&] {
#pragma omp parallel for schedule(static)
    for (int i = 0; i < count; i += stride)
      body(i);
  };
  measureVersions(
      {{version, [&] { std::fill(out.begin(), out.end(), T(12345)); }, run, [&] { return out; }}});
}

const Side collatz("collatz", Role::OpenMp, [](Size size) {
  auto in = noiseAs<unsigned>(size.n, 1, 1, 1e5F), out = in;
  loop("port", out, size.n, 1, [&](int i) {
    unsigned v = in[i], count = 0;
    for (; v != 1 && count < 500; count++)
      v = v & 1 ? 3 * v + 1 : v >> 1;
    out[i] = count;
  });
  loop("masked lanes", out, size.n, Lanes, [&](int i) {
    Words v, count = {};
    memcpy(&v, &in[i], sizeof v);
    for (unsigned live = 1, round = 0; live && round < 500; round += 10) {
      for (int k = 0; k < 10; k++) {
        count = v != 1 ? count + 1 : count;
        v = v != 1 ? (v & 1) != 0 ? 3 * v + 1 : v >> 1 : v;
      }
      live = 0;
      for (int k = 0; k < Lanes; k++)
        live |= v[k] ^ 1;
    }
    memcpy(&out[i], &count, sizeof count);
  });
#ifdef WITH_ISPC
  loop("ISPC", out, size.n, 1024,
       [&](int i) { ispc::collatz(&in[i], &out[i], std::min(1024, size.n - i)); });
#endif
});

const Side waves("waves", Role::OpenMp, [](Size size) {
  auto in = noise(size.n, 1, 0, 10), out = in;
  loop("port", out, size.n, 1, [&](int i) {
    float t = in[i];
    out[i] = expf(-0.3F * t) * sinf(5 * t) + 0.5F * expf(-0.1F * t * t) * cosf(11 * t + 1);
  });
#ifdef __AVX2__
  loop("vector maths library", out, size.n, 8, [&](int i) {
    Floats t;
    memcpy(&t, &in[i], sizeof t);
    t = _ZGVdN8v_expf(-0.3F * t) * _ZGVdN8v_sinf(5 * t) +
        0.5F * _ZGVdN8v_expf(-0.1F * t * t) * _ZGVdN8v_cosf(11 * t + 1);
    memcpy(&out[i], &t, sizeof t);
  });
#endif
});

template <int Width> INLINE void forcesOn(const float *atoms, int count, int first, float *out) {
  float a[4][Width], f[4][Width] = {};
  for (int k = 0; k < 4 * Width; k++)
    a[k % 4][k / 4] = atoms[4 * first + k];
  for (const float *b = atoms; b < atoms + 4 * count; b += 4)
#pragma omp simd
    for (int k = 0; k < Width; k++) {
      float x = a[0][k] - b[0], y = a[1][k] - b[1], z = a[2][k] - b[2];
      float inv = 1 / sqrtf(x * x + y * y + z * z + 0.01F), inv2 = inv * inv,
            inv6 = inv2 * inv2 * inv2 * 1e-6F;
      float s = (a[3][k] * b[3] * inv + inv6 * (12 * inv6 - 6)) * inv2;
      f[0][k] += x * s, f[1][k] += y * s, f[2][k] += z * s;
    }
  for (int k = 0; k < 4 * Width; k++)
    out[4 * first + k] = f[k % 4][k / 4];
}

const Side forces("forces", Role::OpenMp, [](Size size) {
  int count = size.n * size.n;
  auto atoms = noise(4 * count, 1, -3, 3), out = atoms;
  loop("port", out, count, 1, [&](int i) { forcesOn<1>(atoms.data(), count, i, out.data()); });
  loop("instances in lanes", out, count, Lanes,
       [&](int i) { forcesOn<Lanes>(atoms.data(), count, i, out.data()); });
#ifdef WITH_ISPC
  loop("ISPC", out, count, 64,
       [&](int i) { ispc::forces(atoms.data(), count, i, std::min(64, count - i), out.data()); });
#endif
});

void product(Size size) {
  int n = size.n;
  auto a = noise(n * n, 1, -1, 1), b = noise(n * n, 2, -1, 1), c = a;
  loop("port", c, n, 1, [&](int y) {
    for (int x = 0; x < n; x++) {
      float sum = 0;
      for (int k = 0; k < n; k++)
        sum += a[y * n + k] * b[k * n + x];
      c[y * n + x] = sum;
    }
  });
  loop("lanes and a register tile", c, n, 8, [&](int top) {
    using Row = float __attribute__((vector_size(4 * Lanes), aligned(4)));
    for (int left = 0; left < n; left += 2 * Lanes) {
      int x = std::min(left, n - 2 * Lanes);
      Row sum[8][2] = {};
      for (int k = 0; k < n; k++)
        for (int r = 0; r < 8; r++)
          for (int h = 0; h < 2; h++)
            sum[r][h] += a[std::min(top + r, n - 1) * n + k] * ((Row *)&b[k * n + x])[h];
      for (int r = 0; r < 8 && top + r < n; r++)
        memcpy(&c[(top + r) * n + x], sum[r], sizeof sum[r]);
    }
  });
#ifdef WITH_ISPC
  loop("ISPC", c, n, 1, [&](int y) { ispc::product(a.data(), b.data(), n, y, c.data()); });
#endif
}

const Side counted("product-for", Role::OpenMp, product),
    stepped("product-while", Role::OpenMp, product);

template <class Word> INLINE void chain(Word &w0, Word &w1, Word &w2, Word &w3, int links) {
  for (int i = 0; i < links; i++) {
    Word zero = {}, a = zero + 0x67452301u, b = zero + 0xefcdab89u, c = zero + 0x98badcfeu,
         d = zero + 0x10325476u;
#include "Md5Rounds.inc"
    w0 = a + 0x67452301u, w1 = b + 0xefcdab89u, w2 = c + 0x98badcfeu, w3 = d + 0x10325476u;
  }
}

const Side md5("md5", Role::OpenMp, [](Size size) {
  auto in = noiseAs<unsigned>(4 * size.n, 1, 0, 4e9F), out = in;
  loop("port", out, 4 * size.n, 4, [&](int i) {
    unsigned w[] = {in[i], in[i + 1], in[i + 2], in[i + 3]};
    chain(w[0], w[1], w[2], w[3], size.steps);
    memcpy(&out[i], w, sizeof w);
  });
  loop("instances in lanes", out, 4 * size.n, 4 * Lanes, [&](int i) {
    Words w[4];
    for (int k = 0; k < 4 * Lanes; k++)
      w[k % 4][k / 4] = in[i + k];
    chain(w[0], w[1], w[2], w[3], size.steps);
    for (int k = 0; k < 4 * Lanes; k++)
      out[i + k] = w[k % 4][k / 4];
  });
#ifdef WITH_ISPC
  loop("ISPC", out, size.n, 1024,
       [&](int i) { ispc::md5(&in[4 * i], size.steps, &out[4 * i], std::min(1024, size.n - i)); });
#endif
});

const Side hotspot("hotspot", Role::OpenMp, [](Size size) {
  int n = size.n;
  auto power = noise(n * n, 2), a = power, b = power;
  auto run = [&] {
    for (int i = 0; i < size.steps; i++, a.swap(b))
#pragma omp parallel for schedule(static)
      for (int y = 0; y < n; y++) {
        const float *t = &a[y * n], *up = y ? t - n : t, *down = y < n - 1 ? t + n : t,
                    *p = &power[y * n];
        float *next = &b[y * n];
        auto cell = [&](int x, int left, int right) {
          next[x] = t[x] + 0.2F * (t[left] + t[right] + up[x] + down[x] - 4 * t[x]) +
                    0.01F * (p[x] - t[x]);
        };
        cell(0, 0, 1), cell(n - 1, n - 2, n - 1);
        for (int x = 1; x < n - 1; x++)
          cell(x, x - 1, x + 1);
      }
  };
  measureVersions({{"port", [&] { a = noise(n * n, 1); }, run, [&] { return a; }}});
});

template <class Port> void sweep(Size size) {
  const int n = size.n;
  const float *first = Port::first(n).data(), *second = Port::second(n).data();
  std::vector<float> out(Port::width * n * Port::rows(n));
  loop("port", out, Port::rows(n), 1, [&](int y) {
    for (int x = 0; x < n; x++)
      Port::compute(first, second, n, sweepRadius, x, y, out.data());
  });
}

const Side products("product", Role::OpenMp, sweep<ProductPort>);
const Side stencils("stencil", Role::OpenMp, sweep<StencilPort>);
const Side convolutions("convolution", Role::OpenMp, sweep<ConvolutionPort>);
const Side pairs("pairs", Role::OpenMp, sweep<PairsPort>);

} // namespace
} // namespace bench
