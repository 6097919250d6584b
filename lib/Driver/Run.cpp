#include "Driver/Run.h"

#include "Driver/HostCompiler.h"

#include "llvm/Support/Path.h"

#include <csignal>

using namespace llvm;

namespace brookc::driver {

int translateAndRun(Options options, ArrayRef<std::string> arguments,
                    const Installation &installation) {
  const TemporaryFolder folder;
  const std::string program = folder / sys::path::stem(options.frontend.input);
  options.output = program + ".cpp";
  if (!translate(options))
    return 1;
  // An interrupt ends the child, and leaves this process to clean up. Handlers are not inherited.
  std::signal(SIGINT, [](int) {});

  std::vector<std::string> compile = compileCommand(options.output, options.frontend);
  append_range(compile, wordsOfVariable("LDFLAGS"));
  compile.insert(compile.end(), {"-L" + installation.libraryDir, "-Xlinker", "-rpath", "-Xlinker",
                                 installation.libraryDir, "-lbrook", "-pthread", "-o", program});
  if (execute(compile) != 0)
    return 1;

  std::vector<std::string> run{program};
  run.insert(run.end(), arguments.begin(), arguments.end());
  return execute(run);
}

int listDevices(const Installation &installation) { return execute(installation.deviceLister); }

} // namespace brookc::driver
