// Times launches and transfers on the device's own clock, for BRT_PROFILE and BRT_TRACE. Reports
// are written at exit. With neither variable set, a scope costs one test.
#pragma once

#include "core/Device.h"

namespace brook::rt {

struct Activity {
  enum class Kind { Launch, Transfer };
  Kind kind = Kind::Launch;
  const char *name = "";      ///< The kernel, or an operation such as "streamRead".
  const char *file = nullptr; ///< Null if the place is unknown. Both strings are copied.
  unsigned line = 0;
  std::size_t bytes = 0; ///< Read plus written by a kernel, or moved by a transfer.
};

/// Lets a caller skip working out an Activity.
bool isProfiling();

/// Charges `activity` with the work queued on `device` while it lives, unless an exception ends it.
class ProfileScope {
public:
  ProfileScope(Device &device, const Activity &activity) : device(device), activity(activity) {
    if (isProfiling())
      begin();
  }
  ProfileScope(const ProfileScope &) = delete;
  ProfileScope &operator=(const ProfileScope &) = delete;
  ~ProfileScope() {
    if (isActive)
      end();
  }

private:
  friend class ProfilePause;
  friend void profileSchedule(std::string_view schedule, std::string_view obstacle);
  void begin();
  void end() noexcept;
  void mark() noexcept;

  Device &device;
  Activity activity;
  std::string schedule;
  bool isActive = false;
  unsigned pauses = 0;
  int exceptions = 0;
  ProfileScope *outer = nullptr;
  std::vector<std::unique_ptr<Event>> marks; ///< The clock starts and stops at these in turn.
};

/// Notes how the launch in progress is run, unless an earlier pass of it has. The obstacle, if any,
/// completes "it ...".
void profileSchedule(std::string_view schedule, std::string_view obstacle);

/// Notes the calls that the latest launch stood for, by their kernels' names.
void profileCalls(const std::vector<std::string> &kernels);
/// Says why the calls noted last do not share a launch with the next, in place of an earlier
/// reason.
void profileBoundary(std::string_view reason);

/// Keeps what the host does while this lives out of the launch in progress.
class ProfilePause {
public:
  ProfilePause();
  ProfilePause(const ProfilePause &) = delete;
  ProfilePause &operator=(const ProfilePause &) = delete;
  ~ProfilePause();
};

/// Times the building of a program.
class BuildScope {
public:
  explicit BuildScope(const char *kernel);
  BuildScope(const BuildScope &) = delete;
  BuildScope &operator=(const BuildScope &) = delete;
  ~BuildScope();

  void noteCacheMiss() { isCompiled = true; }

private:
  const char *kernel;
  double start = 0;
  bool isCompiled = false;
};

void profileStreamMemory(std::ptrdiff_t change);
void profileAllocation();

} // namespace brook::rt
