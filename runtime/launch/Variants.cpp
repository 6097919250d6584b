#include "launch/Variants.h"

#include "core/Background.h"
#include "core/Profile.h"
#include "core/Tier.h"
#include "support/Files.h"
#include "support/Hash.h"

#include <algorithm>
#include <cstdio>
#include <utility>

namespace brook::rt {
namespace {

using schedule::Schedule;

/// Seconds of launches that earn an analysis, and a variant its build.
constexpr double worthAnalyzing = 30e-6, worthBuilding = 200e-6;
/// Seconds of launches after which a call waits for a variant, and not only queues more slow work:
/// if the plain program would run instead, and if a less specialised variant would.
constexpr double patienceWithPlain = 5e-3, patienceWithVariant = 100e-3;
/// Beyond this many, a kernel gets no new specialised variants.
constexpr std::size_t variantBudget = 64;
/// Plain programs that are built ahead of need, for each that was not in the cache.
constexpr unsigned prefetched = 8;

/// Keeps the records reachable after the library that holds their kernel is unloaded.
std::atomic<Variants *> latestRecord;

void warnOfPlainKernel(std::string_view kernel, std::string_view reason) {
  std::string line(reason.substr(0, reason.find("\nthe build log")));
  std::ranges::replace(line, '\n', ' ');
  std::fprintf(stderr, "brook: warning: kernel '%s' runs unoptimised: %s\n",
               std::string(kernel).c_str(), line.c_str());
}

const char *plainSource(const abi::KernelInfo &kernel, Api api) {
  return api == Api::Cuda ? kernel.cuda : kernel.opencl;
}

/// With the sources that are saved of an OpenCL device go the same in CUDA, for NVRTC to check
/// without a GPU.
void saveAsCuda(const Device &device, std::string_view kernel,
                const std::function<std::string()> &source) {
  const std::filesystem::path folder = environmentText("BRT_SAVE_SOURCES");
  if (folder.empty() || device.info().api != Api::OpenCL)
    return;
  const std::string text = source();
  replaceFile(folder / (schedule::entryName(kernel) + "-" + hashText(text) + ".cu"), text);
}

template <class Value>
bool agreesWith(const std::vector<std::optional<Value>> &fixed,
                const std::vector<std::optional<Value>> &actual) {
  for (std::size_t i = 0; i < fixed.size(); ++i)
    if (fixed[i] && (i >= actual.size() || fixed[i] != actual[i]))
      return false;
  return true;
}

/// Whether `wanted` is `general`, but for more values that it is compiled for.
bool serves(const Schedule &general, Schedule wanted) {
  const schedule::Specialization actual =
      std::exchange(wanted.specialization, general.specialization);
  return general == wanted && agreesWith(general.specialization.steps, actual.steps) &&
         agreesWith(general.specialization.views, actual.views);
}

} // namespace

Variants *Variants::among(void *list, const Device &device) {
  auto *known = static_cast<Variants *>(list);
  while (known && &known->device != &device)
    known = known->next;
  return known;
}

double Variants::latestInstructions(const abi::KernelInfo &kernel, const Device &device) {
  const Variants *known = among(std::atomic_ref(kernel.state[0]).load(), device);
  return known ? known->instructions.load(std::memory_order_relaxed) : INFINITY;
}

Variants &Variants::of(const BoundCall &call) {
  const std::atomic_ref<void *> head(call.kernel->state[0]);
  void *first = head.load(std::memory_order_acquire);
  if (Variants *known = among(first, *call.device))
    return *known;

  auto *added = new Variants(*call.device);
  added->previous = latestRecord.exchange(added);
  do
    added->next = static_cast<Variants *>(first);
  while (!head.compare_exchange_weak(first, added, std::memory_order_acq_rel));
  if (tier() != Tier::Eager && call.device->info().isGpu)
    added->prefetchNeighbors(*call.kernel);
  return *added;
}

/// The kernels of a file tend to be used together, and in order.
void Variants::prefetchNeighbors(const abi::KernelInfo &kernel) const {
  const DeviceInfo &info = device.info();
  if (kernel.fileCount == 0 || device.hasProgram(plainSource(kernel, info.api)))
    return;
  for (unsigned i = 0; i < std::min(kernel.fileCount, 1 + prefetched); ++i) {
    const abi::KernelInfo &other = *kernel.inFile[(kernel.number + i) % kernel.fileCount];
    if ((other.flags & abi::UsesDouble) && !info.hasDouble)
      continue;
    runInBackground(device, Urgency::Speculative,
                    [&device = device, name = std::string(other.name),
                     source = std::string(plainSource(other, info.api))] {
                      device.programOf(name, source, schedule::entryName(name).c_str());
                    });
  }
}

Program &Variants::plain(const abi::KernelInfo &kernel) {
  if (!plainProgram) {
    plainProgram = &device.programOf(kernel.name, plainSource(kernel, device.info().api),
                                     schedule::entryName(kernel.name).c_str());
    saveAsCuda(device, kernel.name, [&] { return kernel.cuda; });
  }
  return *plainProgram;
}

const schedule::Traits *Variants::analysis(const abi::KernelInfo &kernel, double seconds) {
  const std::lock_guard lock(mutex);
  if (tracker)
    return &traits;
  const bool isFirstLaunch = unanalyzedSeconds == 0;
  unanalyzedSeconds += seconds;
  const bool isEarned = unanalyzedSeconds >= worthAnalyzing || tier() == Tier::Eager;
  if (cannotAnalyze || (!isEarned && !isFirstLaunch))
    return nullptr;
  try {
    const ProfilePause analyzing;
    std::optional<schedule::Traits> found =
        analyzeKernel(device, isEarned ? OnMiss::Generate : OnMiss::GiveUp, kernel.ir);
    if (!found)
      return nullptr;
    traits = std::move(*found);
    tracker.emplace(traits);
    return &traits;
  } catch (const std::exception &failure) {
    cannotAnalyze = true;
    warnOfPlainKernel(kernel.name, failure.what());
    return nullptr;
  }
}

Assumptions Variants::assume(const Footprint &footprint) {
  const std::lock_guard lock(mutex);
  const Assumptions &assumptions = tracker.value().observe(footprint);
  instructions.store(assumptions.instructions.value_or(INFINITY), std::memory_order_relaxed);
  return assumptions;
}

Variants::Source::Source(const abi::KernelInfo &kernel)
    : name(kernel.name), ir(kernel.ir), contracts((kernel.flags & abi::Contracts) != 0) {}

Variants::Variant &Variants::variantOf(const Schedule &schedule) {
  auto known = std::ranges::find(variants, schedule, &Variant::schedule);
  if (known == variants.end()) {
    if (variants.size() >= variantBudget && schedule.specialization != schedule::Specialization()) {
      Schedule general = schedule;
      general.specialization = {};
      return variantOf(general);
    }
    known = variants.emplace(known, schedule, describe(schedule));
  }
  variants.splice(variants.begin(), variants, known);
  return *known;
}

Variants::Variant *Variants::find(const abi::KernelInfo &kernel, const Schedule &schedule,
                                  double seconds) {
  std::unique_lock lock(mutex);
  Variant &wanted = variantOf(schedule);
  if (wanted.program)
    return &wanted;
  const bool isFirstLaunch = wanted.seconds == 0;
  wanted.seconds += seconds;
  if (isFirstLaunch && !wanted.isRequested) {
    lock.unlock();
    build(wanted, Source(kernel), OnMiss::GiveUp);
    if (wanted.program)
      return &wanted;
    lock.lock();
  }

  const auto substitute = std::ranges::find_if(variants, [&](const Variant &other) {
    return other.program && serves(other.schedule, schedule);
  });
  Variant *meanwhile = substitute == variants.end() ? nullptr : &*substitute;
  if (wanted.isDropped || (wanted.seconds < worthBuilding && tier() != Tier::Eager))
    return meanwhile;

  const double patience = meanwhile ? patienceWithVariant : plainProgram ? patienceWithPlain : 0;
  const bool waits = wanted.seconds >= patience || tier() == Tier::Eager;
  if (std::exchange(wanted.isRequested, true) && !waits)
    return meanwhile;
  lock.unlock();

  if (!waits) {
    buildInBackground(wanted, kernel);
    return meanwhile;
  }
  build(wanted, Source(kernel));
  return wanted.program ? &wanted : meanwhile;
}

Variants::Variant &Variants::request(const abi::KernelInfo &kernel, const Schedule &schedule) {
  std::unique_lock lock(mutex);
  Variant &variant = variantOf(schedule);
  const bool isNew = !std::exchange(variant.isRequested, true);
  lock.unlock();
  if (isNew)
    buildInBackground(variant, kernel);
  return variant;
}

Tuner &Variants::tuner(const abi::KernelInfo &kernel, const SizeClass &size,
                       unsigned largestGroup) {
  const std::lock_guard lock(mutex);
  if (const auto known = tuners.find(size); known != tuners.end())
    return known->second;
  std::string key = std::string(kernel.ir) + "\ntuned for";
  const auto [width, height, depth, planes] = size.extent;
  for (const std::int64_t number : {width, height, depth, planes, size.innerRounds, size.rounds})
    key += ' ' + std::to_string(number);
  return tuners
      .try_emplace(size, device, std::move(key),
                   proposeLayouts(device.info(), largestGroup, traits, size))
      .first->second;
}

void Variants::buildInBackground(Variant &variant, const abi::KernelInfo &kernel) const {
  runInBackground(device, Urgency::Needed,
                  [this, &variant, source = Source(kernel)] { build(variant, source); });
}

void Variants::build(Variant &variant, const Source &source, OnMiss onMiss) const {
  const ProfilePause building;
  const auto textFor = [&](Api api, OnMiss onMiss) {
    return generateVariant(device, onMiss, source.ir, variant.schedule, api, source.contracts);
  };
  try {
    const std::optional<std::string> text = textFor(device.info().api, onMiss);
    if (!text || (onMiss == OnMiss::GiveUp && !device.hasProgram(*text)))
      return;
    variant.program =
        &device.programOf(source.name, *text, schedule::entryName(source.name).c_str());
    saveAsCuda(device, source.name, [&] { return *textFor(Api::Cuda, OnMiss::Generate); });
  } catch (const std::exception &failure) {
    if (device.backend().gate.isOpen())
      drop(variant, source.name, failure.what());
  }
}

void Variants::drop(Variant &variant, std::string_view kernel, std::string_view reason) {
  if (variant.drop())
    warnOfPlainKernel(kernel, reason);
}

} // namespace brook::rt
