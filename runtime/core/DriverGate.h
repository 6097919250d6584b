// A GPU driver stops working during exit, before the program's last destructors have run, and
// never works in a forked child. Calling it then crashes or hangs, so libbrook shuts this first.
// It also shuts for good after a sticky error, so that every later call gives the first cause.
#pragma once

#include "support/Failure.h"

#include <atomic>
#include <chrono>
#include <mutex>
#include <thread>

namespace brook::rt {

class DriverGate {
public:
  /// Holds up the closing of the gate while it lives.
  class Pass {
  public:
    explicit Pass(DriverGate &gate) : gate(gate) { ++gate.inside; }
    Pass(const Pass &) = delete;
    Pass &operator=(const Pass &) = delete;
    ~Pass() { --gate.inside; }

    /// Whether the driver may be called.
    explicit operator bool() const { return gate.state == State::Open; }

    void require() const {
      if (gate.state == State::Exited)
        throw Failure("the device's driver has shut down, because the process is exiting");
      if (gate.state == State::Forked)
        throw Failure("a device that was in use before fork() cannot be used by the child; fork "
                      "before the first stream is made, or set BRT_RUNTIME=cpu");
      if (gate.hasFaulted())
        throw Failure(gate.fault);
    }

  private:
    DriverGate &gate;
  };

  bool isOpen() const { return isDriverLoaded() && !hasFaulted(); }
  bool isDriverLoaded() const { return state == State::Open; }
  bool hasFaulted() const { return faulted; }
  /// If so, all that was queued is done.
  bool hasExited() const { return state == State::Exited; }

  /// Gives other threads time to leave the driver. The wait is bounded, because exit may have been
  /// called by a signal handler that interrupted this thread in there.
  void closeForExit() {
    state = State::Exited;
    for (int waited = 0; inside != 0 && waited < 10'000; ++waited)
      std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }

  void closeForFork() { state = State::Forked; }

  /// Gives the first message that it was ever called with.
  const std::string &closeForFault(const std::string &message) {
    std::call_once(firstFault, [&] { fault = message; });
    faulted = true;
    return fault;
  }

private:
  enum class State { Open, Exited, Forked };
  std::atomic<State> state = State::Open;
  std::atomic<int> inside = 0;
  std::atomic<bool> faulted = false;
  std::once_flag firstFault;
  std::string fault;
};

} // namespace brook::rt
