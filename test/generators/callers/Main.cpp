// usage: callers FIRST COUNT
//
// Runs the callers of those seeds, and prints what each observes. Every fourth runs beside two
// others, on threads of their own.
#include "Caller.h"

#include <cstdio>
#include <future>

int main(int count, char **arguments) try {
  if (count != 3)
    throw std::invalid_argument("usage: callers FIRST COUNT");
  const unsigned first = std::stoul(arguments[1]), end = first + std::stoul(arguments[2]);
  for (unsigned seed = first; seed < end; ++seed) {
    std::printf("caller %u\n", seed);
    std::vector<std::future<std::string>> others;
    for (unsigned other = 1; other <= 2 && seed % 4 == 3; ++other)
      others.push_back(
          std::async(std::launch::async, [=] { return Caller(seed - other, false).run(); }));
    std::fputs(Caller(seed, others.empty()).run().c_str(), stdout);
    for (std::future<std::string> &other : others)
      std::fputs(other.get().c_str(), stdout);
  }
} catch (const std::exception &failure) {
  std::fprintf(stderr, "callers: %s\n", failure.what());
  return 2;
}
