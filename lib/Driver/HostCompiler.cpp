#include "Driver/HostCompiler.h"

#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/StringSaver.h"
#include "llvm/Support/raw_ostream.h"

using namespace llvm;

namespace brookc::driver {

TemporaryFolder::TemporaryFolder() {
  SmallString<128> parent;
  sys::path::system_temp_directory(/*erasedOnReboot=*/true, parent);
  // LLVM's own function would fill in each `%` of $TMPDIR too.
  path = (parent + "/brookc-XXXXXX").str();
  if (!mkdtemp(path.data()))
    throw std::system_error(errno, std::generic_category(), "cannot make a temporary folder");
}

TemporaryFolder::~TemporaryFolder() {
  if (std::error_code error = sys::fs::remove_directories(path))
    errs() << "brookc: warning: cannot remove '" << path << "': " << error.message() << '\n';
}

int execute(ArrayRef<std::string> command) {
  ErrorOr<std::string> program = sys::findProgramByName(command.front());
  if (!program)
    throw std::runtime_error("cannot find '" + command.front() + "'");
  std::string failure;
  const int status = sys::ExecuteAndWait(*program, SmallVector<StringRef>(command), std::nullopt,
                                         {}, 0, 0, &failure);
  if (status < 0)
    throw std::runtime_error("'" + command.front() + "' failed: " + failure);
  return status;
}

std::vector<std::string> compileCommand(const std::string &source,
                                        const frontend::Options &options) {
  std::vector<std::string> command = wordsOfVariable("CXX", "c++");
  command.insert(command.end(), {"-O2", "-I" + options.runtimeIncludeDir});
  append_range(command, frontend::compilerFlags(options));
  command.push_back(source);
  append_range(command, wordsOfVariable("CXXFLAGS"));
  return command;
}

std::vector<std::string> wordsOfVariable(StringRef name, StringRef otherwise) {
  const std::string value = sys::Process::GetEnv(name).value_or("");
  BumpPtrAllocator allocator;
  StringSaver saver(allocator);
  SmallVector<const char *> words;
  cl::TokenizeGNUCommandLine(StringRef(value).trim().empty() ? otherwise : value, saver, words);
  return {words.begin(), words.end()};
}

} // namespace brookc::driver
