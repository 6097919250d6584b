#include "Brcc.h"
#include "Driver/Run.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/InitLLVM.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/PrettyStackTrace.h"
#include "llvm/Support/raw_ostream.h"
#include "llvm/Support/thread.h"

#include <future>

using namespace brookc;

namespace {

int perform(tool::Command command, bool isBrcc, const driver::Installation &installation) {
  switch (command.action) {
  case tool::Command::Help:
    llvm::outs() << (isBrcc ? tool::brccUsage() : tool::usage());
    return 0;
  case tool::Command::Version:
    llvm::outs() << "brookc " BROOK_VERSION "\n";
    return 0;
  case tool::Command::ListDevices:
    return driver::listDevices(installation);
  case tool::Command::Translate:
  case tool::Command::Run:
  case tool::Command::Migrate:
    break;
  }

  frontend::Options &input = command.options.frontend;
  input.runtimeIncludeDir = installation.includeDir;
  if (input.resourceDir.empty())
    input.resourceDir = installation.resourceDir;
  if (!llvm::sys::fs::exists(input.resourceDir + "/include/stddef.h"))
    throw tool::UsageError("Clang's headers are not in '" + input.resourceDir +
                           "'; install libclang-common-19-dev, or pass -resource-dir");
  command.migration.frontend = input;
  command.migration.version = BROOK_VERSION;
  std::packaged_task<int()> task([&]() -> int {
    if (command.action == tool::Command::Migrate)
      return !driver::migrateProject(command.migration, command.overwrites);
    return command.action == tool::Command::Run
               ? driver::translateAndRun(command.options, command.programArguments, installation)
               : !driver::translate(command.options);
  });
  llvm::thread(std::optional(frontend::stackBytes), [&] { task(); }).join();
  return task.get_future().get();
}

} // namespace

int main(int argc, char **argv) {
  const llvm::InitLLVM crashHandler(argc, argv);
  llvm::setBugReportMsg("brookc crashed. That is a bug in brookc, whatever the input.\n");
  const llvm::StringRef name = llvm::sys::path::filename(argv[0]);
  const bool isBrcc = name.starts_with("brcc");
  try {
    const std::vector<std::string> arguments(argv + 1, argv + argc);
    return perform(isBrcc ? tool::parseBrccCommandLine(arguments)
                          : tool::parseCommandLine(arguments),
                   isBrcc, driver::findInstallation(argv[0]));
  } catch (const std::exception &error) {
    llvm::errs() << name << ": error: " << error.what() << '\n';
    return 1;
  }
}
