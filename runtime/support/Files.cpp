#include "support/Files.h"

#include "support/Environment.h"
#include "support/Failure.h"

#include <cerrno>
#include <cstdlib>
#include <fcntl.h>
#include <fstream>
#include <sstream>
#include <unistd.h>

namespace fs = std::filesystem;

namespace brook::rt {
namespace {

[[noreturn]] void failToWrite(const fs::path &path, int error) {
  throw Failure("cannot write " + path.string() + ": " + std::generic_category().message(error));
}

/// Returns errno, or zero.
int writeAll(int file, std::string_view contents) {
  while (!contents.empty()) {
    const ssize_t written = write(file, contents.data(), contents.size());
    if (written >= 0)
      contents.remove_prefix(written);
    else if (errno != EINTR)
      return errno;
  }
  return 0;
}

fs::path writeUniqueFile(const std::string &prefix, const std::string &suffix,
                         std::string_view contents) {
  const std::string pattern = prefix + "XXXXXX" + suffix;
  std::string name = pattern;
  const int file = mkostemps(name.data(), static_cast<int>(suffix.size()), O_CLOEXEC);
  if (file < 0)
    failToWrite(pattern, errno);
  int error = writeAll(file, contents);
  if (close(file) != 0 && error == 0)
    error = errno;
  if (error != 0) {
    unlink(name.c_str());
    failToWrite(name, error);
  }
  return name;
}

} // namespace

std::optional<std::string> readFile(const fs::path &path) {
  const std::ifstream file(path, std::ios::binary);
  if (!file)
    return std::nullopt;
  std::ostringstream contents;
  contents << file.rdbuf();
  return std::move(contents).str();
}

void replaceFile(const fs::path &path, std::string_view contents) {
  std::error_code error;
  if (path.has_parent_path())
    fs::create_directories(path.parent_path(), error);
  if (error)
    failToWrite(path, error.value());

  const fs::path draft = writeUniqueFile(path.string() + ".", "", contents);
  fs::rename(draft, path, error);
  if (error) {
    unlink(draft.c_str());
    failToWrite(path, error.value());
  }
}

fs::path writeTemporaryFile(const std::string &stem, const std::string &extension,
                            std::string_view contents) {
  const std::string folder = environmentText("TMPDIR");
  return writeUniqueFile(fs::path(folder.empty() ? "/tmp" : folder) / (stem + "-"), extension,
                         contents);
}

} // namespace brook::rt
