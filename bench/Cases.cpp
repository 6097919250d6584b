// The sizes at which the programs and the sweep run, and how their versions are compared. A
// measurement is named "WORKLOAD / brook or peer / VERSION".
#include "Bench.h"
#include "Versions.h"

#include <algorithm>
#include <optional>

namespace bench {
namespace {

struct Case {
  const char *family;
  const char *computation;
  Size size;
  double tolerance; ///< The largest difference from the port, over the port's largest value.
};

const Case programs[] = {
    {"program", "cg", {256, 100}, 1e-2},
    {"program", "cg", {4096, 50}, 1e-2},
    {"program", "chain", {65536, 100}, 1e-5},
    {"program", "chain", {33554432, 2}, 1e-5},
    {"program", "edges", {8192, 1}, 1e-6},
    {"program", "hotspot", {512, 1000}, 1e-5},
    {"program", "hotspot", {8192, 200}, 1e-5},
    {"program", "convolve", {8192, 1}, 1e-5},
    {"program", "forces", {256, 1}, 1e-4},
    {"program", "screened", {3072, 1}, 1e-4},
    {"program", "product-for", {1000, 1}, 1e-4},
    {"program", "product-for", {3001, 1}, 1e-4},
    {"program", "product-while", {3001, 1}, 1e-4},
    {"program", "product-double-nt", {2001, 1}, 1e-12},
    {"program", "matvec", {12000, 1}, 1e-4},
    {"program", "md5", {4194304, 16}, 0},
    {"program", "tiny", {256, 10000}, 1e-6},
    {"cpu-program", "collatz", {2097152, 1}, 0},
    {"cpu-program", "waves", {16777216, 1}, 1e-5},
    {"cpu-program", "forces", {128, 1}, 1e-4},
    {"cpu-program", "product-for", {1001, 1}, 1e-4},
    {"cpu-program", "product-while", {1001, 1}, 1e-4},
    {"cpu-program", "md5", {524288, 16}, 0},
    {"cpu-program", "hotspot", {2048, 100}, 1e-5},
};
const char *const sweptComputations[] = {"product", "stencil", "convolution", "pairs"};
const int sweptSizes[] = {100, 331, 767, 1024, 1501, 2310, 3599, 5000};

/// The case that is being measured.
struct {
  std::string prefix;
  double tolerance = 0;
  bool isBrooks = false;
  std::optional<Result> portResult;
} current;

template <class T> bool agree(const std::vector<T> &values, const std::vector<T> &expected) {
  if (values.size() != expected.size())
    return false;
  const long scalars = static_cast<long>(values.size());
  double largest = 0;
#pragma omp parallel for reduction(max : largest)
  for (long i = 0; i < scalars; ++i)
    largest = std::max(largest, std::fabs(static_cast<double>(expected[i])));
  const auto isClose = [&](long i) {
    return std::fabs(static_cast<double>(values[i]) - expected[i]) <= current.tolerance * largest;
  };
  return largest > 0 && total(scalars, isClose) == static_cast<double>(scalars);
}

bool agreesWithPort(const Version &version) {
  version.reset();
  version.run();
  const Result result = version.result();
  if (!current.portResult)
    current.portResult = result;
  return std::visit(
      [](const auto &values) {
        return agree(values, std::get<std::decay_t<decltype(values)>>(*current.portResult));
      },
      result);
}

void compare(const std::string &name, const Case &chosen) {
  if (!onCpu())
    startCudaPeers();
  current = {name + " / peer / ", chosen.tolerance, false, std::nullopt};
  runSide(chosen.computation, onCpu() ? Role::OpenMp : Role::Cuda, chosen.size);
  current.prefix = name + " / brook / ";
  current.isBrooks = true;
  runSide(chosen.computation, Role::Brook, chosen.size);
  forgetNoise();
}

Workload workloadOf(const Case &chosen) {
  const std::string name =
      std::string(chosen.family) + " " + chosen.computation + " " + std::to_string(chosen.size.n);
  return {name, [=] { compare(name, chosen); }};
}

const std::vector<Workload> registered = [] {
  std::vector<Workload> all;
  for (const Case &program : programs)
    all.push_back(workloadOf(program));
  for (const char *computation : sweptComputations)
    for (const int n : sweptSizes)
      all.push_back(workloadOf({"sweep", computation, {n, 1}, 1e-4}));
  return all;
}();

} // namespace

void measureVersions(const std::vector<Version> &versions) {
  std::vector<std::function<void()>> runs;
  for (const Version &version : versions) {
    version.reset();
    secondsFor(1, runs.emplace_back(version.run));
  }
  if (current.isBrooks)
    warmUp(runs);
  for (const Version &version : versions)
    measure(current.prefix + version.name, 1, version.run, [&] { return agreesWithPort(version); });
}

} // namespace bench
