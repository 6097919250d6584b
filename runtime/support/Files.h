// Whole-file reads and writes that other processes can never see half done.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

namespace brook::rt {

std::optional<std::string> readFile(const std::filesystem::path &path);

/// Creates the folder if need be, writes "NAME.XXXXXX" in it, and renames that to `path`.
/// A Failure gives the path and the cause.
void replaceFile(const std::filesystem::path &path, std::string_view contents);

/// Writes a new file "STEM-XXXXXXEXTENSION" in the system's temporary folder.
std::filesystem::path writeTemporaryFile(const std::string &stem, const std::string &extension,
                                         std::string_view contents);

} // namespace brook::rt
