// The programs of one kernel on one device, and the policy that says when to build another.
//
// The plain program is always right. Each other schedule is charged with the time of the launches
// that would have used it, and is built in the background once that would repay the trouble.
// One that an earlier process left in the disk cache is no trouble, and is used from the start.
#pragma once

#include "generator/CachedGenerator.h"
#include "launch/Assumptions.h"
#include "launch/Tuner.h"

#include <cmath>
#include <list>
#include <map>

namespace brook::rt {

class Variants {
public:
  /// They last as long as the process.
  static Variants &of(const BoundCall &call);

  /// Those of an element in the kernel's latest launch, or infinity if they were not counted.
  static double latestInstructions(const abi::KernelInfo &kernel, const Device &device);

  Program &plain(const abi::KernelInfo &kernel);

  /// Charges the kernel with a launch. Null until it has earned an analysis, or if that failed.
  const schedule::Traits *analysis(const abi::KernelInfo &kernel, double seconds);
  /// Only after an analysis.
  Assumptions assume(const Footprint &footprint);

  struct Variant {
    schedule::Schedule schedule;
    std::string description;
    std::atomic<Program *> program = nullptr; ///< Null until it is built, and if it is dropped.
    std::atomic<bool> isDropped = false;
    bool isRequested = false;
    double seconds = 0; ///< Of the launches that it would have served.

    /// On an untested driver: whether it has agreed with the plain program, and how often it did so
    /// on results that were all zero.
    std::atomic<bool> isTrusted = false;
    std::atomic<unsigned> vacuousChecks = 0;

    /// False if it had been dropped before.
    bool drop() {
      program = nullptr;
      return !isDropped.exchange(true);
    }
  };

  /// Charges the schedule with a launch. Gives a variant that has a program: the schedule's own, or
  /// a less specialised one. Null if the plain program is to run.
  Variant *find(const abi::KernelInfo &kernel, const schedule::Schedule &schedule, double seconds);
  /// The schedule's own variant, which is built in the background unless it has been.
  Variant &request(const abi::KernelInfo &kernel, const schedule::Schedule &schedule);
  /// Only for a kernel whose traits have a Cooperation.
  Tuner &tuner(const abi::KernelInfo &kernel, const SizeClass &size, unsigned largestGroup);
  /// Says so on stderr.
  static void drop(Variant &variant, std::string_view kernel, std::string_view reason);

private:
  explicit Variants(Device &device) : device(device) {}

  /// What a build needs of a kernel, which it may outlive.
  struct Source {
    explicit Source(const abi::KernelInfo &kernel);

    std::string name, ir;
    bool contracts;
  };

  static Variants *among(void *list, const Device &device);
  Variant &variantOf(const schedule::Schedule &schedule);
  void buildInBackground(Variant &variant, const abi::KernelInfo &kernel) const;
  void build(Variant &variant, const Source &source, OnMiss onMiss = OnMiss::Generate) const;
  void prefetchNeighbors(const abi::KernelInfo &kernel) const;

  Device &device;
  Variants *next = nullptr;     ///< Of the same kernel. The list is read without a lock.
  Variants *previous = nullptr; ///< Of any kernel.
  std::atomic<Program *> plainProgram = nullptr;
  std::atomic<double> instructions = INFINITY;

  ForkSafeMutex mutex;
  double unanalyzedSeconds = 0;
  bool cannotAnalyze = false;
  schedule::Traits traits;
  std::optional<AssumptionTracker> tracker;
  std::list<Variant> variants; ///< The latest to be used comes first.
  std::map<SizeClass, Tuner> tuners;
};

} // namespace brook::rt
