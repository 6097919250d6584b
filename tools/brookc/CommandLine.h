// brookc's options.
#pragma once

#include "Driver/Migration.h"
#include "Driver/Pipeline.h"

#include <stdexcept>

namespace brookc::tool {

/// A mistake on the command line. Boost.Program_options reports its own as std::logic_error too.
struct UsageError : std::logic_error {
  using std::logic_error::logic_error;
};

struct Command {
  enum Action { Translate, Run, Migrate, ListDevices, Help, Version };

  Action action = Translate;
  driver::Options options;
  bool writesDependencies = false;
  std::vector<std::string> programArguments; ///< Those after `--`, for Run.
  migrate::Options migration;                ///< For Migrate, but for its `frontend`.
  bool overwrites = false;
};

/// `arguments` are without the program's name.
Command parseCommandLine(std::vector<std::string> arguments);

std::string usage();

} // namespace brookc::tool
