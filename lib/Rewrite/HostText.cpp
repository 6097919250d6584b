#include "Rewrite/HostText.h"

#include "Rewrite/Includes.h"
#include "Rewrite/MacroShield.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/StringExtras.h"

using clang::FileID;
using llvm::StringRef;

namespace brookc::rewrite {
namespace {

using frontend::Directive;
using frontend::SourceText;

constexpr StringRef untranslatedError =
    "\n#error \"brookc skipped this Brook code, but the C++ compiler does not: give both the same "
    "-D and -U flags\"\n";

constexpr StringRef missedBranchError = "\n#else\n#error \"brookc translated this part of a "
                                        "kernel, but the C++ compiler skips it: give "
                                        "both the same -D and -U flags\"";

struct TextEdit {
  /// Orders the edits at one offset.
  enum Kind { AfterToken, Insertion, Replacement, Inclusion, OpenBranch, NextBranch, LastBranch };

  unsigned begin = 0, end = 0;
  Kind kind = Replacement;
  std::string text;
  FileID included;
};

class HostText {
public:
  HostText(const SourceText &text, const Options &options) : text(text), options(options) {}

  void addTokenEdits(frontend::TokenEdits tokenEdits);
  void addInsertion(const frontend::Insertion &insertion);
  std::string write();

private:
  void cutGap(FileID file, unsigned begin, unsigned end);
  void chooseInlinedFiles();
  void addDirectiveEdits(FileID file);
  void writeFile(FileID file);
  void append(StringRef piece);
  void startLine();
  unsigned resume(FileID file, unsigned offset);

  const SourceText &text;
  const Options &options;
  llvm::DenseMap<FileID, std::vector<TextEdit>> edits;
  llvm::DenseSet<FileID> inlined;
  llvm::DenseSet<const clang::FileEntry *> inlinedEntries;
  /// An #if that is open within the kernel that is being cut out.
  struct Conditional {
    bool hasCode = false, hasElse = false;
  };
  std::vector<Conditional> conditionals;
  unsigned resumeCount = 0;
  std::string out;
};

/// Removes the text between two tokens of a kernel, but for the directives that outlast it.
void HostText::cutGap(FileID file, unsigned begin, unsigned end) {
  const std::vector<Directive> &directives = text.files.find(file)->second.directives;
  std::vector<TextEdit> &list = edits[file];
  auto directive = llvm::partition_point(directives, [&](auto &d) { return d.begin < begin; });
  StringRef lead;
  for (Conditional &open : conditionals)
    open.hasCode = true;
  for (; directive != directives.end() && directive->begin < end; ++directive) {
    if (directive->name == "pragma")
      continue;
    std::string between = lead.str();
    if (directive->name.starts_with("if")) {
      conditionals.emplace_back();
    } else if (directive->name == "else" && !conditionals.empty()) {
      conditionals.back().hasElse = true;
    } else if (directive->name == "endif" && !conditionals.empty()) {
      if (conditionals.back().hasCode && !conditionals.back().hasElse)
        between += missedBranchError;
      conditionals.pop_back();
    }
    list.push_back({begin, directive->begin, TextEdit::Replacement, between + "\n"});
    begin = directive->end;
    lead = directive->skipsBranch ? untranslatedError : "\n";
  }
  list.push_back({begin, end, TextEdit::Replacement, lead.str()});
}

void HostText::addTokenEdits(frontend::TokenEdits tokenEdits) {
  std::vector<bool> isCut(text.tokens.size());
  for (const frontend::KernelSpan &kernel : text.syntax.kernels) {
    for (unsigned token = kernel.begin; token < kernel.end; ++token) {
      tokenEdits[token].replacement = "";
      isCut[token] = token != kernel.begin;
    }
  }

  llvm::DenseMap<FileID, unsigned> cutEnds; // Where the current kernel's text has got to.
  for (auto edit = tokenEdits.begin(); edit != tokenEdits.end();) {
    const auto [first, last] = text.expansionOf(edit->first);
    SourceText::Extent extent = text.extentOf(first);
    extent.end = std::max(extent.end, text.extentOf(last - 1).end);
    if (!isCut[first]) {
      cutEnds.clear();
      conditionals.clear();
    } else if (cutEnds.contains(extent.file)) {
      cutGap(extent.file, cutEnds[extent.file], extent.begin);
    }
    cutEnds[extent.file] = extent.end;

    std::string before, after;
    bool isInside = false;
    for (; edit != tokenEdits.end() && edit->first < last; ++edit) {
      const auto &[token, change] = *edit;
      isInside |= change.replacement || (!change.before.empty() && token != first) ||
                  (!change.after.empty() && token != last - 1);
      before += change.before;
      after += change.after;
    }
    std::vector<TextEdit> &list = edits[extent.file];
    if (isInside) {
      // The C++ compiler may give these macros other values, as it does in the text around.
      for (unsigned token = first; token < last; ++token)
        if (auto name =
                text.numericMacros.find(text.sources.getSpellingLoc(text.locationOf(token)));
            name != text.numericMacros.end() && !tokenEdits[token].replacement)
          tokenEdits[token].replacement = name->second.str();
      list.push_back({extent.begin, extent.end, TextEdit::Replacement,
                      spell(text.tokens, tokenEdits, first, last)});
    } else {
      list.push_back({extent.begin, extent.begin, TextEdit::Replacement, before});
      list.push_back({extent.end, extent.end, TextEdit::AfterToken, after});
    }
  }
}

void HostText::addInsertion(const frontend::Insertion &insertion) {
  auto [file, offset] = text.sources.getDecomposedLoc(insertion.location);
  edits[file].push_back({offset, offset, TextEdit::Insertion, insertion.text});
}

void HostText::chooseInlinedFiles() {
  auto needsInlining = [&](FileID id, const frontend::SourceFile &file) {
    return id == text.sources.getMainFileID() || edits.contains(id) || file.needsInlining ||
           !file.untranslated.empty() ||
           // Its guard may be `#pragma once`, which a copy does not set.
           inlinedEntries.contains(text.sources.getFileEntryForID(id)) ||
           llvm::any_of(file.directives, [&](const Directive &directive) {
             return directive.header.contains('\\') ||
                    (directive.file && inlinedEntries.contains(&directive.file->getFileEntry()));
           });
  };
  for (bool hasChanged = true; hasChanged;) {
    hasChanged = false;
    for (const auto &[id, file] : text.files) {
      if (!inlined.contains(id) && needsInlining(id, file)) {
        inlined.insert(id);
        inlinedEntries.insert(text.sources.getFileEntryForID(id));
        hasChanged = true;
      }
    }
  }
}

void HostText::addDirectiveEdits(FileID id) {
  const frontend::SourceFile &file = text.files.find(id)->second;
  const StringRef buffer = text.sources.getBufferData(id);
  std::vector<TextEdit> &list = edits[id];
  for (unsigned offset : file.untranslated)
    list.emplace_back(TextEdit{offset, offset, TextEdit::Insertion}).text = untranslatedError;
  for (const Directive &directive : file.directives) {
    const unsigned begin = directive.begin, end = directive.end;
    if (directive.name.starts_with("if")) {
      list.push_back({begin, end, TextEdit::OpenBranch});
    } else if (directive.name.starts_with("el")) {
      list.push_back({begin, end, TextEdit::NextBranch});
    } else if (directive.name == "endif") {
      list.push_back({begin, end, TextEdit::LastBranch});
    } else if (directive.name == "pragma" &&
               buffer.slice(begin, end).split("pragma").second.ltrim().starts_with("once")) {
      list.push_back({begin, end});
    } else if (directive.file && inlinedEntries.contains(&directive.file->getFileEntry())) {
      list.push_back({begin, end, TextEdit::Inclusion, "", directive.entered});
    } else if (auto moved = moveInclude(text, id, directive, options.sourcePath)) {
      list.push_back({begin, end, TextEdit::Replacement, *moved});
    }
  }
}

void HostText::startLine() {
  out.resize(StringRef(out).rtrim(" \t").size());
  if (!out.empty() && out.back() != '\n')
    out += '\n';
}

/// Adds an edit's text. A line feed at either end of it only asks for a fresh line.
void HostText::append(StringRef piece) {
  if (piece.consume_front("\n"))
    startLine();
  // `case 1:` may come right before `::brook`.
  if (piece.starts_with(":") && StringRef(out).ends_with(":"))
    out += ' ';
  out += piece;
}

/// Gives the text that follows its own line numbers again. Returns where that text starts.
unsigned HostText::resume(FileID file, unsigned offset) {
  const StringRef rest = text.sources.getBufferData(file).drop_front(offset);
  if (const size_t blank = rest.find_first_not_of(" \t"); rest.substr(blank).starts_with("\n"))
    offset += blank + 1;
  startLine();
  ++resumeCount;
  if (options.lineDirectives && offset < text.sources.getFileIDSize(file)) {
    const SourceLine where = frontend::presumedLine(text.sources, text.language,
                                                    text.sources.getComposedLoc(file, offset));
    out += "#line " + llvm::utostr(where.line) + " " + rewrite::quoted(where.file) + "\n";
  }
  return offset;
}

void HostText::writeFile(FileID file) {
  addDirectiveEdits(file);
  std::multimap<std::tuple<unsigned, bool, TextEdit::Kind>, TextEdit> ordered;
  for (TextEdit &edit : edits[file])
    ordered.emplace(std::tuple(edit.begin, edit.begin != edit.end, edit.kind), edit);
  const StringRef buffer = text.sources.getBufferData(file);
  // A #line in a branch that the C++ compiler skips has no effect, so one follows the branch.
  std::vector<unsigned> countsAtOpenBranches;
  unsigned offset = 0;
  bool isAdrift = true;
  auto copyUpTo = [&](unsigned end) {
    if (isAdrift && offset < end) {
      offset = resume(file, offset);
      isAdrift = false;
    }
    out += buffer.slice(offset, end);
  };

  for (const TextEdit &edit : llvm::make_second_range(ordered)) {
    // It is in text that another edit has removed.
    if (edit.begin < offset)
      continue;
    copyUpTo(edit.begin);
    const StringRef old = buffer.slice(edit.begin, edit.end);
    offset = edit.end;
    if (edit.kind == TextEdit::Inclusion) {
      if (edit.included.isValid())
        writeFile(edit.included);
      isAdrift = true;
    } else if (edit.kind == TextEdit::OpenBranch) {
      startLine();
      out += old;
      countsAtOpenBranches.push_back(resumeCount);
    } else if (edit.kind == TextEdit::NextBranch || edit.kind == TextEdit::LastBranch) {
      startLine();
      out += old;
      isAdrift |= countsAtOpenBranches.back() != resumeCount;
      if (edit.kind == TextEdit::LastBranch)
        countsAtOpenBranches.pop_back();
    } else {
      const std::string piece = shieldFromMacros(text, edit.text);
      append(piece);
      isAdrift |= old.contains('\n') || StringRef(piece).contains('\n');
    }
  }
  copyUpTo(buffer.size());
}

std::string HostText::write() {
  chooseInlinedFiles();
  writeFile(text.sources.getMainFileID());
  startLine();
  return std::move(out);
}

} // namespace

std::string editHostText(const SourceText &text, frontend::TokenEdits edits,
                         llvm::ArrayRef<frontend::Insertion> insertions, const Options &options) {
  HostText host(text, options);
  host.addTokenEdits(std::move(edits));
  for (const frontend::Insertion &insertion : insertions)
    host.addInsertion(insertion);
  return host.write();
}

std::string quoted(StringRef text) {
  std::string result;
  llvm::raw_string_ostream(result).write_escaped(text);
  // Some standards still have trigraphs.
  for (size_t at = 0; (at = result.find("??", at)) != std::string::npos; at += 2)
    result.insert(at + 1, "\\");
  return '"' + result + '"';
}

} // namespace brookc::rewrite
