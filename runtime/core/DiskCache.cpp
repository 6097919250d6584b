// An entry is the file HASH-OF-KEY.kernel. It holds the key's length, a newline, the whole key,
// the value, and the value's hash. So neither a collision nor damage can give a wrong value.
#include "core/DiskCache.h"

#include "support/Environment.h"
#include "support/Failure.h"
#include "support/Files.h"
#include "support/Hash.h"

#include <algorithm>
#include <cstdlib>
#include <fcntl.h>
#include <sys/stat.h>
#include <vector>

namespace fs = std::filesystem;

namespace brook::rt {
namespace {

constexpr std::size_t defaultCapacity = std::size_t{256} << 20;
constexpr std::size_t hashLength = 16;
constexpr std::string_view extension = ".kernel";

std::string headerOf(std::string_view key) {
  return (std::to_string(key.size()) + '\n').append(key);
}

/// An entry, or the draft of one that a killed process left. The folder may hold other files.
bool isOurs(std::string_view name) {
  return name.find_first_not_of("0123456789abcdef") == hashLength &&
         name.substr(hashLength).starts_with(extension);
}

fs::path folderFromEnvironment() {
  if (const char *folder = std::getenv("BRT_CACHE_DIR"))
    return folder;
  if (const fs::path base = environmentText("XDG_CACHE_HOME"); base.is_absolute())
    return base / "brook";
  if (const fs::path home = environmentText("HOME"); !home.empty())
    return home / ".cache/brook";
  return {};
}

} // namespace

DiskCache::DiskCache(fs::path folder, std::size_t capacity)
    : folder(std::move(folder)), capacity(capacity) {}

DiskCache DiskCache::fromEnvironment() {
  return {folderFromEnvironment(), environmentBytes("BRT_CACHE_SIZE").value_or(defaultCapacity)};
}

std::optional<std::string> DiskCache::find(std::string_view key) const {
  if (folder.empty())
    return std::nullopt;
  const fs::path path = pathOf(key);
  const std::string entry = readFile(path).value_or("");
  const std::string header = headerOf(key);
  if (entry.size() < header.size() + hashLength || !entry.starts_with(header))
    return std::nullopt;
  std::string value = entry.substr(header.size(), entry.size() - header.size() - hashLength);
  if (!entry.ends_with(hashText(value)))
    return std::nullopt;
  utimensat(AT_FDCWD, path.c_str(), nullptr, 0);
  return value;
}

void DiskCache::store(std::string_view key, std::string_view value) const {
  if (storeWithoutPruning(key, value))
    prune();
}

bool DiskCache::storeWithoutPruning(std::string_view key, std::string_view value) const {
  if (folder.empty())
    return false;
  try {
    replaceFile(pathOf(key), headerOf(key).append(value).append(hashText(value)));
  } catch (const Failure &) {
    return false;
  }
  return true;
}

fs::path DiskCache::pathOf(std::string_view key) const {
  return folder / hashText(key).append(extension);
}

void DiskCache::prune() const {
  struct Entry {
    fs::path path;
    std::pair<time_t, long> used;
    std::size_t size;
  };
  std::vector<Entry> entries;
  std::error_code error;
  for (fs::directory_iterator file(folder, error), end; !error && file != end;
       file.increment(error)) {
    struct stat status{};
    if (isOurs(file->path().filename().native()) && stat(file->path().c_str(), &status) == 0)
      entries.push_back({file->path(),
                         {status.st_mtim.tv_sec, status.st_mtim.tv_nsec},
                         static_cast<std::size_t>(status.st_size)});
  }

  std::ranges::sort(entries, std::greater(), &Entry::used);
  std::size_t kept = 0;
  for (const Entry &entry : entries) {
    if (kept + entry.size <= capacity)
      kept += entry.size;
    else
      fs::remove(entry.path, error);
  }
}

} // namespace brook::rt
