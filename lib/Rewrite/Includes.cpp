#include "Rewrite/Includes.h"

#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"

#include <filesystem>

namespace fs = std::filesystem;

namespace brookc::rewrite {
namespace {

std::string withSlashes(llvm::StringRef path) {
  return llvm::sys::path::convert_to_slash(path, llvm::sys::path::Style::windows);
}

fs::path folderOf(llvm::StringRef file) {
  const fs::path folder = fs::path(withSlashes(file)).parent_path();
  return folder.empty() ? "." : folder;
}

} // namespace

std::optional<std::string> moveInclude(const frontend::SourceText &text, clang::FileID includer,
                                       const frontend::Directive &include, llvm::StringRef output) {
  const std::string header = withSlashes(include.header);
  const std::string plain = "#include " + header;
  if (header.size() > 2 && header.front() == '"') {
    const std::string name = header.substr(1, header.size() - 2);
    const fs::path from = folderOf(text.sources.getFileEntryRefForID(includer)->getName());
    std::error_code error;
    const fs::path route = fs::relative(from, folderOf(output), error);
    // The front end's view of the disk has the header that this run writes, so reruns give the same
    // text.
    if (!error && route != "." && fs::path(name).is_relative() &&
        text.sources.getFileManager().getOptionalFileRef((from / name).string()))
      // The second branch serves an output that has been moved.
      return llvm::formatv("#if __has_include(\"{0}\")\n#include \"{0}\"\n#else\n{1}\n#endif",
                           (route / name).string(), plain);
  }
  return header == include.header ? std::nullopt : std::optional(plain);
}

} // namespace brookc::rewrite
