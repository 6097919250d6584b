// Turns a Brook project into a CUDA or an OpenCL one, by editing its text.
//
//   Sources -> front end -+-> KernelEditor, with the Library -+-> TokenEditor -> Documents
//                         +-> HostEditor, Entries ------------+        Excerpt -> .cl and .h files
//
// and then the support header, the build file and the report.
#pragma once

#include "Frontend/Frontend.h"
#include "Migrate/Target.h"

#include <stdexcept>

namespace brookc::migrate {

struct Options {
  const Target *target = nullptr;
  bool isExact = false;
  std::vector<std::string> inputs; ///< Files and folders.
  std::string output;
  std::string version, command; ///< brookc's, for the report.
  frontend::Options frontend;   ///< For every file, but for its `input`.
};

struct File {
  std::string path; ///< Relative to the new project.
  std::string bytes;
};

struct Project {
  std::vector<File> files;
  std::vector<std::string> sources; ///< Every file that was read.
};

/// A mistake that has no place in a source file.
struct Error : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// Writes nothing. Gives none after it has reported errors in the sources.
std::optional<Project> migrate(const Options &options);

} // namespace brookc::migrate
