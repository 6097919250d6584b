// A process that ends at its first result, which it prints: the count of edges in a small image.
// It is linked once with Brook's version and once with the CUDA port, and run.py times both.
#include "../Versions.h"
#include "../peers/Cuda.h"

#include <cstdio>
#include <cstdlib>
#include <exception>

void bench::measureVersions(const std::vector<Version> &versions) {
  const Version &first = versions.front();
  first.reset();
  first.run();
  std::printf("%.0f\n", std::get<std::vector<double>>(first.result()).front());
  std::exit(0);
}

int main() try {
  if (cudaPeer::start)
    cudaPeer::start(nullptr);
  bench::runSide("edges", cudaPeer::start ? bench::Role::Cuda : bench::Role::Brook, {256, 1});
  return 1;
} catch (const std::exception &error) {
  std::fprintf(stderr, "first-result: %s\n", error.what());
  return 1;
}
