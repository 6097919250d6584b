#include "scale.h"
#include "total.h"

#include <brook/Stream.h>
#include <cstdio>

int main() {
  const float values[] = {1, 2, 3, 4};
  unsigned count = 4;
  brook::Stream<float> x(1, &count), y(1, &count);
  x.read(values);
  scale(x, y);
  float sum = 0;
  total(y, sum);
  std::printf("total %g\n", sum);
}
