#include "Frontend/SourceDecoding.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/JSON.h"

using namespace llvm;

namespace brookc::frontend {
namespace {

/// A preprocessor's `# 12 "file" 1 3`.
struct LineMarker {
  unsigned line = 0;
  StringRef file; ///< With its quotes.
  bool enters = false, returns = false, isSystem = false;
};

std::optional<LineMarker> parseLineMarker(StringRef line) {
  LineMarker marker;
  if (!line.consume_front("# ") || line.consumeInteger(10, marker.line) ||
      !line.consume_front(" ") || !line.starts_with("\"") || line.rfind('"') == 0)
    return std::nullopt;
  marker.file = line.take_front(line.rfind('"') + 1);
  StringRef flags = line.drop_front(marker.file.size());
  marker.enters = flags.contains('1');
  marker.returns = flags.contains('2');
  marker.isSystem = flags.contains('3');
  return marker;
}

/// The name by which a program includes the system header at `path`.
StringRef headerName(StringRef path) {
  StringRef name = path.rsplit("/include/").second;
  if (name.empty())
    return path;
  if (name.split('/').first.contains("-linux-"))
    name = name.split('/').second;
  return name.consume_front("c++/") ? name.split('/').second : name;
}

/// Rewrites line markers as #line, and folds each expanded system header back into an #include,
/// since its declarations would clash with those that the runtime's headers bring in.
class LineMarkerFolder {
public:
  /// Returns false if the line is ordinary text, to be kept.
  bool consume(StringRef line, std::string &out) {
    std::optional<LineMarker> marker = parseLineMarker(line);
    if (!marker)
      return systemDepth > 0;
    if (marker->enters && (systemDepth > 0 || marker->isSystem)) {
      StringRef name = headerName(marker->file.trim('"'));
      if (systemDepth++ == 0 && name != "stdc-predef.h")
        out += ("#include <" + name + ">\n").str();
    } else if (marker->returns && systemDepth > 0) {
      --systemDepth;
    }
    if (systemDepth == 0 && marker->line > 0)
      out += ("#line " + Twine(marker->line) + " " + marker->file + "\n").str();
    return true;
  }

private:
  unsigned systemDepth = 0;
};

/// In GBK and Shift JIS the second byte of a character may be a backslash. At the end of a line
/// comment it would pull the next line into the comment.
bool endsInFalseSplice(StringRef line) {
  return line.size() > 2 && line.back() == '\\' && !llvm::isASCII(line[line.size() - 2]) &&
         line.contains("//") && !json::isUTF8(line);
}

} // namespace

Expected<DecodedSource> decodeSource(StringRef bytes) {
  if (bytes.size() > maxSourceBytes)
    return createStringError("it is larger than the limit of " + Twine(maxSourceBytes >> 20) +
                             " MiB");
  DecodedSource result;
  std::string converted;
  if (ArrayRef<char> raw(bytes.data(), bytes.size()); hasUTF16ByteOrderMark(raw)) {
    if (!convertUTF16ToUTF8String(raw, converted))
      return createStringError("it starts as UTF-16, but is not valid UTF-16");
    bytes = converted;
    result.needsInlining = true;
  }
  if (bytes.contains('\0'))
    return createStringError("it holds NUL bytes; save it as UTF-8, or as UTF-16 with a "
                             "byte-order mark");
  bytes.consume_front("\xEF\xBB\xBF");
  result.needsInlining |= bytes.consume_back("\x1A"); // DOS's end-of-file mark.

  LineMarkerFolder folder;
  result.text.reserve(bytes.size() + 1);
  while (!bytes.empty()) {
    StringRef line = bytes.take_front(bytes.find_first_of("\r\n"));
    bytes = bytes.drop_front(line.size());
    bytes.consume_front("\r");
    bytes.consume_front("\n");
    if (folder.consume(line, result.text))
      continue;
    result.text += line;
    if (endsInFalseSplice(line)) {
      result.text.back() = '?';
      result.needsInlining = true;
    }
    result.text += '\n';
  }
  return result;
}

} // namespace brookc::frontend
