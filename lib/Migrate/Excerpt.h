// Cuts some declarations out of a translation unit, as they were written: with their comments, the
// macros that they use, the conditionals around them, and the notices of their files.
#pragma once

#include "Frontend/Program.h"
#include "Migrate/TokenEditor.h"

#include <set>

namespace brookc::migrate {

struct Excerpt {
  struct Piece {
    Tokens tokens;
    std::string before, after; ///< Whole lines, of which the first go ahead of its comments.
  };
  enum class Headers {
    Included, ///< Their #include stays.
    Inlined,  ///< Their part of the excerpt takes its place.
    /// The same, for a part of a file that others include. It has no notice of its own, and its
    /// macros neither reach the includer nor depend on the includer's.
    Isolated,
  };

  std::vector<Piece> pieces;
  Headers headers = Headers::Inlined;
  std::set<clang::FileID> inlinedFiles; ///< Even if the others are Included.
  std::string preface;                  ///< Follows the main file's notice.
};

Document cutOut(const frontend::Program &program, const Excerpt &excerpt, const FileEdits &edits);

/// The bytes of `tokens`, with the comments directly above them and at the end of their last line.
frontend::SourceText::Extent extentWithComments(const frontend::SourceText &text, Tokens tokens);

} // namespace brookc::migrate
