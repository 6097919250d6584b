#include "Rewrite/Includes.h"

#include "Frontend/SourceFileSystem.h"

#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"

#include <filesystem>

namespace fs = std::filesystem;

namespace brookc::rewrite {
namespace {

fs::path folderOf(llvm::StringRef file) {
  const fs::path folder = fs::path(file.str()).parent_path();
  return folder.empty() ? "." : folder;
}

/// A header's name has no escapes. It cannot hold its closing mark, a line break or a trigraph.
bool canEnclose(llvm::StringRef path, char closingMark) {
  return !path.contains(closingMark) && path.find_first_of("\r\n") == llvm::StringRef::npos &&
         !path.contains("??");
}

/// The operand of an #include that finds `file`, by `route` if it can,
std::optional<std::string> spellHeader(const fs::path &route, const fs::path &file) {
  if (canEnclose(route.native(), '"'))
    return '"' + route.string() + '"';
  std::error_code error;
  const std::string absolute = fs::weakly_canonical(file, error).string();
  if (!error && canEnclose(absolute, '>'))
    return "<" + absolute + ">";
  return std::nullopt;
}

} // namespace

std::optional<std::string> moveInclude(const frontend::SourceText &text, clang::FileID includer,
                                       const frontend::Directive &include, llvm::StringRef output) {
  const std::string header =
      llvm::sys::path::convert_to_slash(include.header, llvm::sys::path::Style::windows);
  const std::string plain = "#include " + header;
  if (header.size() > 2 && header.front() == '"') {
    const std::string name = header.substr(1, header.size() - 2);
    const fs::path from =
        folderOf(frontend::withSlashes(text.sources.getFileEntryRefForID(includer)->getName()));
    std::error_code error;
    const fs::path route = fs::relative(from, folderOf(output), error);
    // The front end's view of the disk has the header that this run writes, so reruns give the same
    // text.
    if (!error && route != "." && fs::path(name).is_relative() &&
        text.sources.getFileManager().getOptionalFileRef((from / name).string()))
      // The second branch serves an output that has been moved.
      if (const auto operand = spellHeader(route / name, from / name))
        return llvm::formatv("#if __has_include({0})\n#include {0}\n#else\n{1}\n#endif", *operand,
                             plain);
  }
  return header == include.header ? std::nullopt : std::optional(plain);
}

} // namespace brookc::rewrite
