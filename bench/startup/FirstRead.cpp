// Prints the seconds that a process's first and second large streamRead take. The device has
// already started, and each read fills a new stream of 64 MiB.
#include "../callers/Streams.h"

#include <chrono>
#include <cstdio>

int main() try {
  constexpr int floats = 1 << 24;
  const auto small = bench::makeStream<float>(1);
  small.read(bench::noise(1, 1).data());
  small.finish();

  const brook::Stream<float> streams[] = {bench::makeStream<float>(floats),
                                          bench::makeStream<float>(floats)};
  const std::vector<float> &values = bench::noise(floats, 1);
  for (const auto &stream : streams) {
    const auto start = std::chrono::steady_clock::now();
    stream.read(values.data());
    stream.finish();
    const std::chrono::duration<double> spent = std::chrono::steady_clock::now() - start;
    std::printf("%.6g\n", spent.count());
  }
  for (const auto &stream : streams)
    if (bench::fetch<float>(stream, floats) != values)
      throw std::runtime_error("a stream does not hold what was read into it");
} catch (const std::exception &error) {
  std::fprintf(stderr, "first-read: %s\n", error.what());
  return 1;
}
