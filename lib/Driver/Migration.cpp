#include "Driver/Migration.h"

#include "Driver/OutputFiles.h"
#include "Frontend/Reporter.h"

#include <filesystem>

namespace brookc::driver {

bool migrateProject(const migrate::Options &options, bool overwrites) {
  namespace fs = std::filesystem;
  const std::optional<migrate::Project> project = migrate::migrate(options);
  if (!project)
    return false;

  frontend::Reporter reporter(options.frontend.diagnostics);
  std::vector<OutputFile> files;
  for (const migrate::File &file : project->files) {
    const fs::path path = fs::path(options.output) / file.path;
    if (!overwrites && fs::exists(fs::symlink_status(path))) {
      reporter.report(0, diag::err_unwritable_output,
                      {path, "it exists, and only --force overwrites it"});
      return false;
    }
    files.push_back({path, file.bytes});
  }
  for (const OutputFile &file : files) {
    std::error_code error;
    if (fs::create_directories(fs::path(file.path).parent_path(), error); error) {
      reporter.report(0, diag::err_unwritable_output, {file.path, error.message()});
      return false;
    }
  }
  writeFiles(files, project->sources, reporter);
  return !reporter.hasErrors();
}

} // namespace brookc::driver
