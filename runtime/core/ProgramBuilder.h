// Turns a GPU program's source into something that can be launched, through the disk cache, and
// explains it when that cannot be done.
#pragma once

#include "core/Backend.h"
#include "core/DiskCache.h"

namespace brook::rt {

class ProgramBuilder {
public:
  /// Every source is also written to `sourceFolder`, unless that is empty.
  ProgramBuilder(Backend &backend, DiskCache cache, std::filesystem::path sourceFolder);

  std::unique_ptr<Program> build(const std::string &kernel, const std::string &source,
                                 const char *entry) const;
  /// What the cache holds for this device. The key of a program is its source.
  std::optional<std::string> recall(const std::string &key) const;
  void remember(const std::string &key, std::string_view value) const;

private:
  std::unique_ptr<Program> loadOrCompile(const std::string &kernel, const std::string &source,
                                         const char *entry) const;
  std::unique_ptr<Program> loadCached(const std::string &key, const char *entry) const;

  Backend &backend;
  DiskCache cache;
  std::filesystem::path sourceFolder;
};

} // namespace brook::rt
