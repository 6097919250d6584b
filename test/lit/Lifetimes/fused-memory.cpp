// Dead intermediates are never allocated, in a loop too, and in a C++ file that includes its kernels.
// RUN: %build
// RUN: %each-backend 'BRT_PROFILE=1 %t 2>&1 | FileCheck %s'
// CHECK-DAG: total 786432
// CHECK-DAG: launches: 3{{$}}
// CHECK-DAG: peak stream memory: 1048576 bytes
#include "Inputs/kernels.br"

#include <vector>

static float countAbove(const brook::Stream<float> &values, unsigned n) {
  brook::Stream<float> doubled(1, &n);
  float total = 0;
  for (int round = 0; round < 3; round++) {
    twice(values, doubled);
    brook::Stream<float> flags(1, &n);
    above(doubled, 1.5f, flags);
    float count;
    sum(flags, count);
    total += count;
  }
  return total;
}

int main() {
  unsigned n = 262144;
  brook::Stream<float> values(1, &n);
  values.read(std::vector<float>(n, 1.0f).data());
  printf("total %g\n", countAbove(values, n));
  fflush(stdout);
}
