// Four of the CPU's programs, as someone would write them in ISPC. Each function takes one share of
// the work, and OpenMpVersions.cpp deals the shares out.

export void collatz(const uniform uint start[], uniform uint steps[], uniform int count) {
  foreach (i = 0 ... count) {
    uint v = start[i], taken = 0;
    while (v != 1 && taken < 500) {
      v = (v & 1) != 0 ? 3 * v + 1 : v >> 1;
      taken++;
    }
    steps[i] = taken;
  }
}

export void forces(const uniform float atoms[], uniform int atomCount, uniform int first,
                   uniform int count, uniform float out[]) {
  foreach (i = first ... first + count) {
    const float ax = atoms[4 * i], ay = atoms[4 * i + 1], az = atoms[4 * i + 2];
    const float charge = atoms[4 * i + 3];
    float fx = 0, fy = 0, fz = 0;
    for (uniform int j = 0; j < 4 * atomCount; j += 4) {
      const float x = ax - atoms[j], y = ay - atoms[j + 1], z = az - atoms[j + 2];
      // As Brook's rsqrt on the CPU, this is rounded twice and not approximated.
      const float inv = 1 / sqrt(x * x + y * y + z * z + 0.01f);
      const float inv2 = inv * inv;
      const float inv6 = inv2 * inv2 * inv2 * 1e-6f;
      const float s = (charge * atoms[j + 3] * inv + inv6 * (12 * inv6 - 6)) * inv2;
      fx += x * s;
      fy += y * s;
      fz += z * s;
    }
    out[4 * i] = fx;
    out[4 * i + 1] = fy;
    out[4 * i + 2] = fz;
    out[4 * i + 3] = 0;
  }
}

export void product(const uniform float a[], const uniform float b[], uniform int n, uniform int y,
                    uniform float c[]) {
  foreach (x = 0 ... n) {
    float sum = 0;
    for (uniform int k = 0; k < n; k++)
      sum += a[y * n + k] * b[k * n + x];
    c[y * n + x] = sum;
  }
}

export void md5(const uniform uint keys[], uniform int links, uniform uint digests[],
                uniform int count) {
  foreach (i = 0 ... count) {
    uint w0 = keys[4 * i], w1 = keys[4 * i + 1], w2 = keys[4 * i + 2], w3 = keys[4 * i + 3];
    for (uniform int link = 0; link < links; link++) {
      uint a = 0x67452301u, b = 0xefcdab89u, c = 0x98badcfeu, d = 0x10325476u;
#include "Md5Rounds.inc"
      w0 = a + 0x67452301u;
      w1 = b + 0xefcdab89u;
      w2 = c + 0x98badcfeu;
      w3 = d + 0x10325476u;
    }
    digests[4 * i] = w0;
    digests[4 * i + 1] = w1;
    digests[4 * i + 2] = w2;
    digests[4 * i + 3] = w3;
  }
}
