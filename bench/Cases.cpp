// Compares the versions of the programs and of the sweep. A measurement is named
// "WORKLOAD / brook or peer / VERSION".
#include "Cases.h"

#include "Bench.h"

#include <optional>

namespace bench {
namespace {

const char *const sweptComputations[] = {"product", "stencil", "convolution", "pairs"};
const int sweptSizes[] = {100, 331, 767, 1024, 1501, 2310, 3599, 5000};

/// The case that is being measured.
struct {
  std::string prefix;
  double tolerance = 0;
  bool isBrooks = false;
  std::optional<Result> portResult;
} current;

bool agreesWithPort(const Version &version) {
  version.reset();
  version.run();
  const Result result = version.result();
  if (!current.portResult)
    current.portResult = result;
  return agree(result, *current.portResult, current.tolerance);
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
