#include "Driver/Run.h"

#include "llvm/ADT/ScopeExit.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/StringSaver.h"
#include "llvm/Support/raw_ostream.h"

#include <csignal>

using namespace llvm;

namespace brookc::driver {
namespace {

int fail(const Twine &message) {
  errs() << "brookc: error: " << message << '\n';
  return 1;
}

int execute(ArrayRef<std::string> command) {
  ErrorOr<std::string> program = sys::findProgramByName(command.front());
  if (!program)
    return fail("cannot find '" + command.front() + "'");
  std::string failure;
  const int status = sys::ExecuteAndWait(*program, SmallVector<StringRef>(command), std::nullopt,
                                         {}, 0, 0, &failure);
  return status >= 0 ? status : fail("'" + command.front() + "' failed: " + failure);
}

void appendVariable(std::vector<std::string> &command, StringRef name, StringRef otherwise) {
  const std::string value = sys::Process::GetEnv(name).value_or("");
  BumpPtrAllocator allocator;
  StringSaver saver(allocator);
  SmallVector<const char *> words;
  cl::TokenizeGNUCommandLine(StringRef(value).trim().empty() ? otherwise : value, saver, words);
  command.insert(command.end(), words.begin(), words.end());
}

} // namespace

int translateAndRun(Options options, ArrayRef<std::string> arguments,
                    const Installation &installation) {
  SmallString<128> folder;
  sys::path::system_temp_directory(/*erasedOnReboot=*/true, folder);
  // LLVM's own function would fill in each `%` of $TMPDIR too.
  sys::path::append(folder, "brookc-XXXXXX");
  if (!mkdtemp(const_cast<char *>(folder.c_str())))
    return fail("cannot make a temporary folder: " + errnoAsErrorCode().message());
  auto cleanUp = make_scope_exit([&] {
    if (std::error_code error = sys::fs::remove_directories(folder))
      errs() << "brookc: warning: cannot remove '" << folder << "': " << error.message() << '\n';
  });
  const std::string program = (folder + "/" + sys::path::stem(options.frontend.input)).str();
  options.output = program + ".cpp";
  if (!translate(options))
    return 1;
  // An interrupt ends the child, and leaves this process to clean up. Handlers are not inherited.
  std::signal(SIGINT, [](int) {});

  std::vector<std::string> compile;
  appendVariable(compile, "CXX", "c++");
  compile.insert(compile.end(), {"-O2", "-I" + installation.includeDir});
  for (const std::string &include : options.frontend.includeDirs)
    compile.push_back("-I" + include);
  for (const std::string &include : options.frontend.systemIncludeDirs)
    compile.push_back("-isystem" + include);
  compile.insert(compile.end(), {"-std=" + options.frontend.standard, options.output});
  appendVariable(compile, "CXXFLAGS", "");
  appendVariable(compile, "LDFLAGS", "");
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
