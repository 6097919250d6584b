// Edits to the text of source files, and the files that are put together from edited text.
#pragma once

#include "Migrate/Notes.h"

#include "llvm/ADT/StringRef.h"

#include <map>
#include <optional>

namespace brookc::migrate {

/// Replaces a half-open range of bytes.
struct TextEdit {
  unsigned begin = 0, end = 0;
  std::string text;
  std::optional<Note> note; ///< It is about the line on which `begin` ends up.
};

using TextEdits = std::vector<TextEdit>;
/// By the real path of the file.
using FileEdits = std::map<std::string, TextEdits>;

/// Places `note` at `offset` in `source`, with an #error before that line if it needs one.
void addNote(TextEdits &edits, llvm::StringRef source, unsigned offset, const Note &note);

/// The start of the line that holds `offset`.
unsigned startOfLine(llvm::StringRef source, unsigned offset);

/// The end of the comments that open a file and stand apart from its code, such as a notice.
unsigned endOfOpeningComments(llvm::StringRef source);

class Document {
public:
  struct PlacedNote {
    Note note;
    unsigned line = 0;
  };

  std::string text;
  std::vector<PlacedNote> notes;

  /// Appends a range of `source` with those of the edits that start in it. An edit that several
  /// translation units made is applied once, and a line that edits leave blank is dropped.
  void append(llvm::StringRef source, TextEdits edits, unsigned begin = 0, unsigned end = ~0U);
  /// Ends the last line, and leaves a blank one after it.
  void separate();
};

} // namespace brookc::migrate
