// Chains of MD5 hashes, one or two in a thread.
#include "CudaVersions.h"

namespace bench {
namespace {

__device__ uint4 md5(uint4 key) {
  unsigned w0 = key.x, w1 = key.y, w2 = key.z, w3 = key.w;
  unsigned a = 0x67452301u, b = 0xefcdab89u, c = 0x98badcfeu, d = 0x10325476u;
#include "Md5Rounds.inc"
  return {a + 0x67452301u, b + 0xefcdab89u, c + 0x98badcfeu, d + 0x10325476u};
}

template <int Each> __global__ void chain(const uint4 *keys, int links, uint4 *digests, int n) {
  int i = Each * threadX();
  if (i >= n)
    return;
  uint4 w[Each];
  for (int k = 0; k < Each; k++)
    w[k] = keys[i + k];
  for (int link = 0; link < links; link++)
#pragma unroll
    for (int k = 0; k < Each; k++)
      w[k] = md5(w[k]);
  for (int k = 0; k < Each; k++)
    digests[i + k] = w[k];
}

void peers(Size size) {
  int n = size.n;
  Buffer<uint4> keys(n), digests(n);
  keys.load(noiseAs<unsigned>(4 * n, 1, 0, 4e9F));
  auto version = [&](const char *name, Action run) {
    peer(name, [&] { digests.poison(); }, run, [&] { return digests.fetch<unsigned>(); });
  };
  version("port", [&] { chain<1><<<OVER(n), 0, queue>>>(keys, size.steps, digests, n); });
  version("2 a thread", [&] { chain<2><<<OVER(n / 2), 0, queue>>>(keys, size.steps, digests, n); });
}

const Side registered("md5", Role::Cuda, peers);

} // namespace
} // namespace bench
