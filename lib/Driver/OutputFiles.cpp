#include "Driver/OutputFiles.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FileUtilities.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/Signals.h"

#include <filesystem>

using namespace llvm;

namespace brookc::driver {
namespace {

std::error_code finish(raw_fd_ostream &out, StringRef text) {
  out << text;
  out.flush();
  const std::error_code error = out.error();
  out.clear_error();
  return error;
}

/// The file that a write to `path` reaches, through any links.
std::string resolve(const std::string &path) {
  std::error_code error;
  const std::filesystem::path real =
      std::filesystem::weakly_canonical(std::filesystem::absolute(path, error), error);
  return error ? path : real.string();
}

/// Standard output, a device or a pipe, which a rename would replace.
bool isStream(StringRef path) {
  return path == "-" || (sys::fs::exists(path) && !sys::fs::is_regular_file(path));
}

bool isUpToDate(const OutputFile &file) {
  if (!file.keepsIfUnchanged || isStream(file.path))
    return false;
  const auto buffer = MemoryBuffer::getFile(file.path);
  return buffer && (*buffer)->getBuffer() == file.text;
}

/// A file beside `target` that is removed unless it is kept. LLVM's TempFile would take each `%` in
/// the folder's name for a place to fill in.
class StagedFile {
public:
  explicit StagedFile(StringRef target)
      : path(formatv("{0}/.brookc-{1:x-}.tmp", sys::path::parent_path(target),
                     std::uint64_t(sys::Process::getProcessId()) << 32 |
                         sys::Process::GetRandomNumber())) {}

  std::error_code write(StringRef text) {
    std::error_code error;
    raw_fd_ostream out(path, error, sys::fs::CD_CreateNew);
    if (error)
      return error;
    remover.setFile(path);
    sys::RemoveFileOnSignal(path);
    return finish(out, text);
  }
  std::error_code keep(StringRef target) const { return sys::fs::rename(path, target); }

private:
  std::string path;
  FileRemover remover;
};

enum class Position { Target, FirstPrerequisite, Prerequisite };

bool canMakeSpell(StringRef path) {
  // The last is how make names a member of an archive.
  return path.find_first_of(";\t\r\n") == StringRef::npos && !path.ends_with("\\") &&
         !path.starts_with("~/") && !(path.ends_with(")") && path.contains('('));
}

/// Ninja and CMake read these files too, so nothing is escaped where make has no need of it.
std::string escapeForMake(StringRef path, Position position) {
  const StringRef special = position == Position::Target ? " #:%" : " #:|";
  std::string result;
  std::size_t backslashes = 0;
  for (char c : path) {
    if (special.contains(c))
      result.append(backslashes + 1, '\\');
    backslashes = c == '\\' ? backslashes + 1 : 0;
    if (c == '=' && position != Position::Prerequisite)
      result += "$(strip =)"; // Or else the line would set a variable.
    else
      result.append(c == '$' ? 2 : 1, c);
  }
  return result;
}

} // namespace

void writeFiles(ArrayRef<OutputFile> files, ArrayRef<std::string> sources,
                Diagnostics &diagnostics) {
  auto fail = [&](const OutputFile &file, const std::string &reason) {
    diagnostics.report(0, diag::err_unwritable_output, {file.path, reason});
  };
  std::vector<std::optional<StagedFile>> staged(files.size());
  std::vector<std::string> targets;
  for (auto [file, temporary] : zip(files, staged)) {
    const std::string target = resolve(file.path);
    if (any_of(sources, [&](auto &source) { return sys::fs::equivalent(source, target); }))
      return fail(file, "it is one of the source files");
    if (sys::fs::is_directory(target))
      return fail(file, "it is a folder");
    if (!isStream(file.path) && is_contained(targets, target))
      return fail(file, "two outputs have that name");
    targets.push_back(target);
    if (isStream(file.path) || isUpToDate(file))
      continue;
    if (std::error_code error = temporary.emplace(target).write(file.text))
      return fail(file, error.message());
  }

  for (auto [file, target, temporary] : zip(files, targets, staged)) {
    std::error_code error;
    if (temporary) {
      error = temporary->keep(target);
    } else if (isStream(file.path)) {
      if (raw_fd_ostream out(file.path, error); !error)
        error = finish(out, file.text);
    }
    if (error)
      return fail(file, error.message());
  }
}

bool isHandWritten(StringRef path, StringRef banner) {
  if (!sys::fs::is_regular_file(path))
    return false;
  auto buffer = MemoryBuffer::getFile(path);
  const StringRef text = buffer ? (*buffer)->getBuffer() : "";
  // Brook+ put the first mark in its headers, and the second in its files of GPU code.
  return !text.empty() && !text.starts_with(banner) && !text.contains("_AUTO_GENERATED_H_") &&
         !text.contains("_cal_desc");
}

std::string makeRule(ArrayRef<std::string> targets, StringRef output, ArrayRef<std::string> sources,
                     bool addsPhony, Diagnostics &diagnostics) {
  const auto spell = [&](StringRef path, Position position) {
    if (!canMakeSpell(path))
      diagnostics.report(0, diag::err_path_not_for_make, {path.str()});
    return escapeForMake(path, position);
  };
  std::string rule = (targets.empty() ? spell(output, Position::Target) : join(targets, " ")) + ":";
  for (auto [index, source] : enumerate(sources))
    rule += " " + spell(source, index == 0 ? Position::FirstPrerequisite : Position::Prerequisite);
  rule += "\n";
  for (size_t index = 1; addsPhony && index < sources.size(); ++index)
    rule += spell(sources[index], Position::Target) + ":\n";
  return rule;
}

} // namespace brookc::driver
