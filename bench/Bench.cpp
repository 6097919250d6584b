// The benchmark program: `bench PATTERN SIDE WARM_UP` runs the matching workloads on BRT_RUNTIME.
#include "Bench.h"

#include "peers/Cuda.h"

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <map>
#include <mutex>
#include <regex>
#include <vector>

namespace bench {
namespace {

long usualSide = 0;
double warmUpSeconds = 0;
bool allAreRight = true;

std::map<std::string, std::function<void()>> &workloads() {
  static std::map<std::string, std::function<void()>> all;
  return all;
}

[[noreturn]] void fail(const std::string &message) {
  std::fprintf(stderr, "bench: %s\n", message.c_str());
  std::exit(1);
}

/// Peers use Brook's queue, which is in order, so one small download waits for everything.
void drain() {
  static const brook::Stream<float> marker = [] {
    const brook::Stream<float> made(brook::abi::shape(1));
    fillUniform(made, 1);
    return made;
  }();
  float value = 0;
  streamWrite(marker, &value);
}

/// libbrook's compiler threads live only while they have work.
bool isCompiling() {
  for (const auto &thread : std::filesystem::directory_iterator("/proc/self/task")) {
    std::string name;
    std::ifstream(thread.path() / "comm") >> name;
    if (name == "brook-compiler")
      return true;
  }
  return false;
}

} // namespace

double secondsFor(long repeats, const std::function<void()> &run) {
  const auto start = std::chrono::steady_clock::now();
  for (long i = 0; i < repeats; ++i)
    run();
  drain();
  const std::chrono::duration<double> spent = std::chrono::steady_clock::now() - start;
  return spent.count() / static_cast<double>(repeats);
}

void warmUp(const std::vector<std::function<void()>> &runs) {
  // A tuner needs a few launches of each schedule after the last has been built.
  constexpr long launchesToTune = 16;
  constexpr double turnSeconds = 0.005, leastQuietSeconds = 0.05, mostSeconds = 12;
  // The first turns may wait for the compiler, so a version's time is reckoned from its fastest.
  constexpr int fewestTurns = 3;
  std::vector<long> repeats(runs.size(), 1), calls(runs.size());
  std::vector<double> fastest(runs.size(), mostSeconds);
  double spent = 0;
  const auto takeTurns = [&] {
    for (std::size_t i = 0; i < runs.size(); ++i) {
      const double each = secondsFor(repeats[i], runs[i]);
      spent += each * static_cast<double>(repeats[i]);
      calls[i] += repeats[i];
      fastest[i] = std::min(fastest[i], each);
      repeats[i] = std::lround(std::ceil(turnSeconds / each));
    }
  };
  const auto areWarm = [&] {
    for (std::size_t i = 0; i < runs.size(); ++i)
      if (fastest[i] * static_cast<double>(calls[i]) < warmUpSeconds)
        return false;
    return true;
  };
  for (int turn = 0; turn < fewestTurns || (!areWarm() && spent < mostSeconds); ++turn)
    takeTurns();
  // Then it goes on until nothing has been compiled for a while.
  long quietLaunches = 0;
  for (double since = spent;
       !onCpu() && spent < mostSeconds &&
       (quietLaunches < launchesToTune || spent - since < leastQuietSeconds);) {
    quietLaunches += *std::min_element(repeats.begin(), repeats.end());
    takeTurns();
    if (isCompiling()) {
      quietLaunches = 0;
      since = spent;
    }
  }
}

Workload::Workload(const std::string &name, std::function<void()> run) {
  workloads()[name] = std::move(run);
}

long side() { return usualSide; }
bool onCuda() { return brook::nativeDevice().api == brook::NativeApi::Cuda; }
bool onCpu() { return brook::nativeDevice().api == brook::NativeApi::Cpu; }

void startCudaPeers() {
  if (!cudaPeer::start)
    fail("this program was built without nvcc, so it has no CUDA peers");
  static std::once_flag started;
  std::call_once(started, cudaPeer::start, onCuda() ? brook::nativeDevice().queue : nullptr);
}

void *hostMemory(std::size_t bytes) {
  static void *memory = nullptr;
  static std::size_t capacity = 0;
  if (bytes > capacity) {
    std::free(memory);
    memory = std::malloc(capacity = bytes);
    if (!memory)
      fail("cannot allocate " + std::to_string(bytes) + " bytes of host memory");
  }
  return memory;
}

void measure(const std::string &name, double work, const std::function<void()> &run,
             const std::function<bool()> &isRight) {
  constexpr double sampleSeconds = 0.005;
  secondsFor(1, run); // Compiles, allocates and touches memory.
  const long repeats = std::lround(std::ceil(sampleSeconds / secondsFor(1, run)));
  std::vector<double> samples{secondsFor(repeats, run)};
  while (samples.size() < (samples[0] > 0.1 ? 3U : 9U))
    samples.push_back(secondsFor(repeats, run));
  if (!isRight()) {
    std::fprintf(stderr, "bench: '%s' gave a wrong result\n", name.c_str());
    allAreRight = false;
    return;
  }

  std::sort(samples.begin(), samples.end());
  std::printf("{\"name\": \"%s\", \"seconds\": %.6g, \"work\": %.17g}\n", name.c_str(),
              samples[samples.size() / 2], work);
  std::fflush(stdout);
}

} // namespace bench

int main(int argc, char **argv) try {
  bench::usualSide = argc == 4 ? std::stol(argv[2]) : 0;
  if (bench::usualSide < 256 || bench::usualSide % 256 != 0)
    bench::fail("usage: bench PATTERN SIDE WARM_UP, where SIDE is a multiple of 256 and WARM_UP is "
                "in seconds");
  bench::warmUpSeconds = std::stod(argv[3]);
  if (bench::onCuda())
    bench::startCudaPeers();
  bench::drain();
  const std::regex pattern(argv[1]);
  for (const auto &[name, run] : bench::workloads())
    if (std::regex_search(name, pattern))
      run();
  return bench::allAreRight ? 0 : 1;
} catch (const std::exception &error) {
  bench::fail(error.what());
}
