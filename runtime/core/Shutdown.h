// Ends the use of a device before its driver goes away, at exit and in a forked child.
#pragma once

#include "core/Device.h"
#include "support/RandomShield.h"

namespace brook::rt {

/// Call this after the driver has started: exit handlers run in reverse order.
void shutDownWithProcess(Device &device);

/// For a thread that is ending, and may have lost the driver's thread-local variables: Oclgrind
/// then corrupts the heap. So a new thread calls `action`, and what that throws is printed.
void callAtExit(const Device &device, const std::function<void()> &action);

bool hasExitBegun();

/// If another thread is taking the drivers down at exit, gives the process a moment to end. This
/// returns only if exit is slow, or is waiting for the caller.
void waitOutExit();

/// Around whatever may use a driver's compiler, which exit destroys first. Exit waits for the
/// scopes that have begun, and the others wait it out.
class LaunchScope {
public:
  explicit LaunchScope(const Device &device);
  LaunchScope(const LaunchScope &) = delete;
  LaunchScope &operator=(const LaunchScope &) = delete;
  ~LaunchScope();

private:
  const bool usesDriver;
  const RandomShield shield;
};

} // namespace brook::rt
