// `compare-migrated [program]...` times migrated programs beside their line-by-line ports, in a
// table. The status is 1 if a result is wrong.
#include "../Cases.h"
#include "../peers/Cuda.h"

#include <algorithm>
#include <array>
#include <chrono>
#include <cstdio>
#include <set>
#include <stdexcept>

namespace bench {
namespace {

constexpr double target = 0.9;

const Case singles[] = {
    {"program", "axpy", {1 << 16, 100}, 1e-6},
    {"program", "axpy", {1 << 26, 4}, 1e-6},
    {"program", "sum", {1 << 16, 1}, 1e-5},
    {"program", "sum", {1 << 26, 1}, 1e-5},
};

struct Measurement {
  double seconds = 0;
  Result result;
} last;

/// The mean over at least 5 ms. Every run waits for its work.
double sample(const Action &run) {
  const auto start = std::chrono::steady_clock::now();
  std::chrono::duration<double> spent{};
  int runs = 0;
  for (; spent.count() < 0.005; ++runs) {
    run();
    spent = std::chrono::steady_clock::now() - start;
  }
  return spent.count() / runs;
}

Measurement measure(const Case &chosen, Role role) {
  last = {};
  runSide(chosen.computation, role, chosen.size);
  return std::move(last);
}

bool compare(const Case &chosen) {
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::milliseconds(700);
  Measurement port = measure(chosen, Role::Cuda), migrated = measure(chosen, Role::Brook);
  // The cost of a launch drifts by a fifth, so quick programs take turns, and each keeps its best.
  while (std::chrono::steady_clock::now() < deadline) {
    port.seconds = std::min(port.seconds, measure(chosen, Role::Cuda).seconds);
    migrated.seconds = std::min(migrated.seconds, measure(chosen, Role::Brook).seconds);
  }
  forgetNoise();
  const bool isRight = agree(migrated.result, port.result, chosen.tolerance);
  const double ratio = port.seconds / migrated.seconds;
  const char *emphasis = ratio < target ? "**" : "";
  std::printf("| %s %d | %.3g | %.3g | %s%.2f%s |%s\n", chosen.computation, chosen.size.n,
              1e3 * migrated.seconds, 1e3 * port.seconds, emphasis, ratio, emphasis,
              isRight ? "" : " WRONG RESULT");
  std::fflush(stdout);
  return isRight;
}

} // namespace

void measureVersions(const std::vector<Version> &versions) {
  const Version &version = versions.front();
  if (version.name != "port" && version.name != "as written")
    return;
  version.reset();
  version.run();
  last.result = version.result();
  std::array<double, 9> samples{};
  std::generate(samples.begin(), samples.end(), [&] { return sample(version.run); });
  std::sort(samples.begin(), samples.end());
  last.seconds = samples[samples.size() / 2];
}

} // namespace bench

int main(int count, char **arguments) try {
  using namespace bench;
  cudaPeer::start(nullptr);
  std::puts("| Program | Migrated, ms | Port, ms | Ratio |\n|---|--:|--:|--:|");
  bool allAreRight = true;
  std::vector<Case> cases(std::begin(singles), std::end(singles));
  cases.insert(cases.end(), std::begin(programs), std::end(programs));
  const std::set<std::string> wanted(arguments + 1, arguments + count);
  std::set<std::string> unknown = wanted;
  for (const Case &one : cases) {
    if (one.family != std::string("program") || (count > 1 && !wanted.count(one.computation)))
      continue;
    unknown.erase(one.computation);
    allAreRight &= compare(one);
  }
  if (!unknown.empty())
    throw std::runtime_error("there is no program '" + *unknown.begin() + "'");
  return allAreRight ? 0 : 1;
} catch (const std::exception &error) {
  std::fprintf(stderr, "compare-migrated: %s\n", error.what());
  return 1;
}
