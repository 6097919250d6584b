#include "Driver/OutputFiles.h"

#include "llvm/ADT/ScopeExit.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"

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

std::string escapeForMake(StringRef path) {
  std::string result;
  for (char c : path) {
    if (c == ' ' || c == '#' || c == '$')
      result += c == '$' ? '$' : '\\';
    result += c;
  }
  return result;
}

} // namespace

void writeFiles(ArrayRef<OutputFile> files, ArrayRef<std::string> sources,
                Diagnostics &diagnostics) {
  auto fail = [&](const OutputFile &file, const std::string &reason) {
    diagnostics.report(0, diag::err_unwritable_output, {file.path, reason});
  };
  std::vector<std::optional<sys::fs::TempFile>> staged(files.size());
  auto discardTheRest = make_scope_exit([&] {
    for (std::optional<sys::fs::TempFile> &temporary : staged)
      if (temporary)
        consumeError(temporary->discard());
  });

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
    if (isStream(file.path))
      continue;
    if (Error error = sys::fs::TempFile::create(target + "-%%%%%%%%.tmp").moveInto(temporary))
      return fail(file, toString(std::move(error)));
    raw_fd_ostream out(temporary->FD, /*shouldClose=*/false);
    if (std::error_code error = finish(out, file.text))
      return fail(file, error.message());
  }

  for (auto [file, target, temporary] : zip(files, targets, staged)) {
    std::error_code error;
    if (temporary) {
      error = errorToErrorCode(temporary->keep(target));
      temporary.reset();
    } else if (raw_fd_ostream out(file.path, error); !error) {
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
                     bool addsPhony) {
  std::string rule = (targets.empty() ? escapeForMake(output) : join(targets, " ")) + ":";
  for (const std::string &source : sources)
    rule += " " + escapeForMake(source);
  rule += "\n";
  for (size_t index = 1; addsPhony && index < sources.size(); ++index)
    rule += escapeForMake(sources[index]) + ":\n";
  return rule;
}

} // namespace brookc::driver
