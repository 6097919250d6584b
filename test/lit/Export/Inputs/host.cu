#include "data.h"

#ifdef HEADERS
#include "groups.h"
#include "kernels.h"
#else
#include "groups.cu"
#include "kernels.cu"
#endif

#include <cstdlib>

using namespace brook_kernels;

static void check(cudaError_t status) {
  if (status != cudaSuccess) {
    fprintf(stderr, "%s\n", cudaGetErrorString(status));
    exit(1);
  }
}

template <class T, class Host> static T *upload(const Host &host) {
  T *memory;
  check(cudaMalloc(&memory, sizeof host));
  check(cudaMemcpy(memory, &host, sizeof host, cudaMemcpyHostToDevice));
  return memory;
}

template <class Host> static void download(Host &host, const void *memory) {
  check(cudaMemcpy(&host, memory, sizeof host, cudaMemcpyDeviceToHost));
}

int main() {
  prepare();
  auto *all = upload<brk_stored_Body>(bodies);
  check(launch_advance(all, make_float3(1, -3, 0.5f), all, {2}));
  download(bodies, all);

  float *summed = upload<float>(sums);
  check(launch_neighbours(upload<float>(image), {3, 2}, summed, {3, 2}));
  download(sums, summed);

  int2 *halves = upload<int2>(composed);
  check(launch_compose(upload<int2>(maps), halves, {Maps}, {2}));
  download(composed, halves);

  long long offsets[9] = {};
  int *from = upload<int>(numbers), *to = upload<int>(mirrored), *pushed = upload<int>(repeated);
  long long *starts = upload<long long>(offsets);
  check(launch_mirror(from, {8}, to, {8}, {8}));
  download(mirrored, to);
  check(launch_repeat(from, pushed, starts, {8}));
  download(repeated, pushed);
  download(offsets, starts);
  show(offsets[8]);
}
