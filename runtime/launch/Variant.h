// A kernel has a device program for each way that it is launched. Only those that are used are
// compiled, and each is found again by comparing a few words.
#pragma once

#include "drivers/plan.h"
#include "launch/Footprint.h"

namespace brook::rt {

enum class Driver : std::uint8_t { Grid, Linear, Reduce, Vout };

/// All that a driver is told at compile time. runtime/drivers/README.md lists the macros.
struct Variant {
  Variant(Driver driver, const Footprint &footprint);

  Driver driver;
  std::uint16_t groupX = 1, groupY = 1;
  std::uint8_t run = 1;
  bool isWide = false;
  bool isDense = false;
  bool hasPackets = false;
  std::string access; ///< For each slot, BRK_SINGLY or one of its kin.

  // The grid driver.
  std::uint8_t rank = 1, across = 1, down = 1;
  std::uint8_t stagePitch = 0;
  unsigned anchor = 0;
  bool isInside = false, isTiled = false;

  // The reduction driver.
  std::uint8_t batch = 0, turns = 1;
  bool hasTeams = false, isFromPartials = false, runsAdjoin = false;

  // The vout driver.
  std::uint8_t pass = 0;

  bool operator==(const Variant &) const = default;

  /// Widens the indices unless they all stay well below `largest`.
  void allowIndex(std::int64_t largest) { isWide = isWide || largest >= INT32_MAX - (1 << 20); }
};

/// Threads in a group, where the kernel does not say.
unsigned usualGroupSize(const Footprint &footprint);

/// How many instances' local arrays fit in the private memory of one group.
std::size_t privateCopies(const Footprint &footprint);

/// The whole text of a program.
std::string programSource(const abi::KernelInfo &kernel, const Variant &variant, Api api,
                          bool argumentsInBuffer);
std::string entryName(const abi::KernelInfo &kernel);

/// Queues a launch, after compiling its program if this is the first. `source` and `target` are the
/// driver's own buffers.
void dispatch(const BoundCall &call, const Variant &variant, std::array<std::int64_t, 3> groups,
              Memory source = nullptr, Memory target = nullptr);

} // namespace brook::rt
