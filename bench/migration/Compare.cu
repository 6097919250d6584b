// `compare-migrated [program]...` times migrated programs beside their line-by-line ports, in a
// table. The status is 1 if a result is wrong.
#include "../Cases.h"
#include "../peers/Cuda.h"

#include <algorithm>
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

/// What is done with the version that a side offers, while its streams are alive.
std::function<void(const Version &)> onVersion;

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

double medianOf(std::vector<double> values) {
  std::sort(values.begin(), values.end());
  return values[values.size() / 2];
}

Result resultOf(const Version &version) {
  version.reset();
  version.run();
  return version.result();
}

bool compare(const Case &chosen, const Version &port, const Version &migrated) {
  const Result expected = resultOf(port);
  const bool isRight = agree(resultOf(migrated), expected, chosen.tolerance);
  // The cost of a launch drifts by a quarter within a second, so each sample is paired with the
  // next.
  std::vector<double> ports, migrations, ratios;
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::milliseconds(700);
  while (ratios.size() < 9 || std::chrono::steady_clock::now() < deadline) {
    ports.push_back(sample(port.run));
    migrations.push_back(sample(migrated.run));
    ratios.push_back(ports.back() / migrations.back());
  }
  const double ratio = medianOf(ratios);
  const char *emphasis = ratio < target ? "**" : "";
  std::printf("| %s %d | %.3g | %.3g | %s%.2f%s |%s\n", chosen.computation, chosen.size.n,
              1e3 * medianOf(migrations), 1e3 * medianOf(ports), emphasis, ratio, emphasis,
              isRight ? "" : " WRONG RESULT");
  std::fflush(stdout);
  return isRight;
}

bool compare(const Case &chosen) {
  bool isRight = false;
  const auto withVersion = [&](Role role, std::function<void(const Version &)> use) {
    std::swap(onVersion, use);
    runSide(chosen.computation, role, chosen.size);
    std::swap(onVersion, use);
  };
  withVersion(Role::Cuda, [&](const Version &port) {
    withVersion(Role::Brook,
                [&](const Version &migrated) { isRight = compare(chosen, port, migrated); });
  });
  forgetNoise();
  return isRight;
}

} // namespace

void measureVersions(const std::vector<Version> &versions) {
  const Version &version = versions.front();
  const auto use = onVersion; // A copy, since the call may set another.
  if (version.name == "port" || version.name == "as written")
    use(version);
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
