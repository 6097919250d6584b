// Keeps compiled programs, and what led to them, from one run to the next. The cache is disposable:
// an entry that is missing, damaged or cannot be written only has to be made again.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

namespace brook::rt {

/// Any number of threads and processes may share a folder.
class DiskCache {
public:
  /// An empty path turns the cache off.
  DiskCache(std::filesystem::path folder, std::size_t capacity);

  /// Follows BRT_CACHE_DIR, XDG_CACHE_HOME, HOME and BRT_CACHE_SIZE.
  static DiskCache fromEnvironment();

  std::optional<std::string> find(std::string_view key) const;

  /// Then removes the entries that were used longest ago, until the rest fit the capacity.
  void store(std::string_view key, std::string_view value) const;
  /// For an entry that takes less time to make than a scan of the folder. False if it is not kept.
  bool storeWithoutPruning(std::string_view key, std::string_view value) const;

private:
  std::filesystem::path pathOf(std::string_view key) const;
  void prune() const;

  std::filesystem::path folder;
  std::size_t capacity;
};

} // namespace brook::rt
