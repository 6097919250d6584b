#include "Migrate/Document.h"

#include "Support/Text.h"

#include "llvm/ADT/STLExtras.h"

#include <set>

using llvm::StringRef;

namespace brookc::migrate {
namespace {

/// Insertions come before a replacement at the same place, and otherwise keep their order.
void sortAndDeduplicate(TextEdits &edits) {
  std::set<std::tuple<unsigned, unsigned, std::string, std::string>> seen;
  llvm::erase_if(edits, [&](const TextEdit &edit) {
    return !seen.emplace(edit.begin, edit.end, edit.text, edit.note ? edit.note->text : "").second;
  });
  std::ranges::stable_sort(edits, {}, [](const TextEdit &edit) {
    return std::pair(edit.begin, edit.end == edit.begin ? 0 : ~edit.end);
  });
}

} // namespace

unsigned startOfLine(StringRef source, unsigned offset) { return source.rfind('\n', offset) + 1; }

void addNote(TextEdits &edits, StringRef source, unsigned offset, const Note &note) {
  if (note.kind != Note::LeftToAPerson && note.kind != Note::InactiveBranch) {
    edits.push_back({offset, offset, "", note});
    return;
  }
  unsigned line = startOfLine(source, offset);
  // A directive cannot stand inside another, or inside a comment.
  const auto isInComment = [&] {
    const StringRef rest = source.slice(line, offset);
    return rest.find("*/") < rest.find("/*");
  };
  while (line > 0 && (source.take_front(line).ends_with("\\\n") || isInComment()))
    line = startOfLine(source, line - 1);
  edits.insert(edits.begin(),
               {line, line, "#error " + quote("Not migrated: " + note.text) + "\n", note});
}

unsigned endOfOpeningComments(StringRef source) {
  unsigned end = 0;
  for (StringRef rest = source.ltrim(); rest.starts_with("//") || rest.starts_with("/*");) {
    rest = rest[1] == '/' ? rest.drop_until([](char letter) { return letter == '\n'; })
                          : rest.drop_front(2).split("*/").second;
    const StringRef code = rest.ltrim(), gap = rest.drop_back(code.size());
    // A comment directly above code is about that code, unless nothing else could be a notice.
    if (gap.count('\n') > 1 || code.starts_with("#") || code.empty())
      end = source.size() - rest.size() + gap.rfind('\n') + 1;
    if (end && gap.count('\n') > 1)
      break;
    rest = code;
  }
  return end;
}

void Document::append(StringRef source, TextEdits edits, unsigned begin, unsigned end) {
  const bool reachesEnd = end >= source.size();
  end = std::min<std::size_t>(end, source.size());
  llvm::erase_if(edits, [&](const TextEdit &edit) {
    return edit.begin < begin || (edit.begin >= end && !reachesEnd);
  });
  sortAndDeduplicate(edits);

  unsigned line = 1;
  std::size_t counted = 0;
  for (const TextEdit &edit : edits) {
    if (edit.begin < begin && !edit.note)
      continue; // It lies in text that is gone.
    text += source.slice(begin, edit.begin);
    begin = std::max(begin, edit.end);
    if (edit.note) {
      line += StringRef(text).substr(counted).count('\n');
      counted = text.size();
      notes.push_back({*edit.note, line});
    }
    text += edit.text;

    const unsigned lineStart = startOfLine(text, text.size());
    const StringRef rest = source.slice(begin, end).ltrim(" \t");
    if (edit.end > edit.begin && edit.text.empty() && rest.starts_with("\n") &&
        StringRef(text).substr(lineStart).trim().empty()) {
      text.resize(lineStart);
      begin = end - rest.size() + 1;
    }
  }
  text += source.slice(begin, end);
}

void Document::separate() {
  while (!text.empty() && !StringRef(text).ends_with("\n\n"))
    text += '\n';
}

} // namespace brookc::migrate
