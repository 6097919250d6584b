// Finds files by a shell pattern.
#pragma once

#include <filesystem>
#include <glob.h>
#include <vector>

namespace brook::rt {

/// What matches `pattern` under `folder`, in order. The folder's own name is no pattern.
inline std::vector<std::filesystem::path> findMatches(const std::filesystem::path &folder,
                                                      const std::string &pattern) {
  std::string escaped;
  for (const char letter : (folder / "").string())
    escaped.append(std::string_view("*?[\\").find(letter) != std::string::npos, '\\') += letter;
  glob_t found{};
  glob((escaped + pattern).c_str(), 0, nullptr, &found);
  std::vector<std::filesystem::path> paths(found.gl_pathv, found.gl_pathv + found.gl_pathc);
  globfree(&found);
  return paths;
}

} // namespace brook::rt
