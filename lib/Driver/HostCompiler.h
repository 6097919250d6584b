// Runs the C++ compiler on translated text, and other programs.
#pragma once

#include "Frontend/Frontend.h"

#include "llvm/ADT/ArrayRef.h"

namespace brookc::driver {

/// Lasts as long as the object. The constructor throws if it cannot be made.
class TemporaryFolder {
public:
  TemporaryFolder();
  TemporaryFolder(const TemporaryFolder &) = delete;
  ~TemporaryFolder();

  std::string operator/(llvm::StringRef name) const { return path + "/" + name.str(); }

private:
  std::string path;
};

/// Gives the exit status. Throws if the program cannot be run.
int execute(llvm::ArrayRef<std::string> command);

/// `$CXX -O2 ... source $CXXFLAGS`.
std::vector<std::string> compileCommand(const std::string &source,
                                        const frontend::Options &options);

/// The words of an environment variable.
std::vector<std::string> wordsOfVariable(llvm::StringRef name, llvm::StringRef otherwise = "");

} // namespace brookc::driver
