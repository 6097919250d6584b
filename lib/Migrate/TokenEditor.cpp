#include "Migrate/TokenEditor.h"

#include "Frontend/SourceFileSystem.h"
#include "Support/Text.h"

#include "clang/Lex/Lexer.h"

#include <filesystem>

using namespace clang;

namespace brookc::migrate {

std::string realPathOf(const SourceManager &sources, FileID file) {
  return std::filesystem::weakly_canonical(std::filesystem::absolute(
      frontend::withSlashes(sources.getFileEntryRefForID(file)->getName())));
}

/// The tokens that one use of a macro gave, or else just this one.
Tokens TokenEditor::useOf(unsigned token) const {
  if (!lastUse.contains(token))
    std::tie(lastUse.begin, lastUse.end) = text.expansionOf(token);
  return lastUse;
}

bool TokenEditor::covers(Tokens range, unsigned token) const {
  const Tokens use = useOf(token);
  return range.begin <= use.begin && use.end <= range.end;
}

void TokenEditor::replace(Tokens range, std::string spelling) {
  for (unsigned token = range.begin; token < range.end; ++token)
    edits[token].edit.spelling = std::exchange(spelling, "");
}

void TokenEditor::restore(Tokens range) {
  for (unsigned token = range.begin; token < range.end; ++token)
    edits[token] = {.needsExpansion = edits[token].needsExpansion};
}

void TokenEditor::remove(Tokens range, std::string substitute) {
  restore(range);
  replace(range, std::move(substitute));
  for (unsigned token = range.begin; token < range.end; ++token)
    edits[token].isRemoved = true;
}

void TokenEditor::wrap(Tokens range, const std::string &before, const std::string &after) {
  if (before.empty() && after.empty())
    return;
  if (!covers(range, range.begin) || !covers(range, range.end - 1))
    return bracket(range, before, after);
  edits[range.begin].outerBefore.insert(0, before);
  edits[range.end - 1].outerAfter += after;
}

void TokenEditor::bracket(Tokens range, const std::string &before, const std::string &after) {
  State &first = edits[range.begin], &last = edits[range.end - 1];
  const bool isInOneUse = useOf(range.begin).contains(range.end - 1);
  if (covers(range, range.begin) && covers(range, range.end - 1) &&
      (!isInOneUse || !first.outerBefore.empty() || !last.outerAfter.empty()))
    return wrap(range, before, after);
  (isInOneUse || !covers(range, range.begin) ? first.edit.before : first.outerBefore)
      .insert(0, before);
  (isInOneUse || !covers(range, range.end - 1) ? last.edit.after : last.outerAfter) += after;
  if (before.empty() || after.empty())
    return;

  // A bracket that opens in one definition or argument must close there.
  const auto frameOf = [&](unsigned token) {
    const SourceLocation location = text.locationOf(token);
    return location.isMacroID() ? text.sources.getImmediateExpansionRange(location).getBegin()
                                : SourceLocation();
  };
  if (!isInOneUse || frameOf(range.begin) != frameOf(range.end - 1))
    for (const unsigned token : {range.begin, range.end - 1})
      edits[token].needsExpansion |= isInOneUse || !covers(range, token);
}

void TokenEditor::attach(unsigned token, const std::string &before, const std::string &after) {
  edits[token].edit.before.insert(0, before);
  edits[token].edit.after += after;
}

std::string TokenEditor::spell(Tokens range, bool breaksLines) const {
  std::string result;
  int depth = 0;
  bool endsOperand = false, isTight = true;
  for (unsigned token = range.begin; token < range.end; ++token) {
    const State &state = edits[token];
    const std::string piece = state.outerBefore + state.edit.before +
                              state.edit.spelling.value_or(text.tokens[token].text.str()) +
                              state.edit.after + state.outerAfter;
    if (piece.empty())
      continue;
    const bool isPostfix =
        endsOperand && (StringRef("([.").contains(piece[0]) || piece == "++" || piece == "--");
    if (!isTight && !isPostfix && !StringRef(",;)]").contains(piece[0]))
      result += ' ';
    result += piece;
    const bool isPrefix = !endsOperand && (piece == "!" || piece == "~");
    endsOperand = isNamePart(piece.back()) || piece.back() == ')' || piece.back() == ']';
    isTight = isPrefix || piece == "." || StringRef("([ \n").contains(piece.back());
    depth += StringRef(piece).count('(') - StringRef(piece).count(')');
    if (breaksLines && depth == 0 && piece.back() == ';' && token + 1 < range.end) {
      result += "\n   ";
      isTight = false;
    }
  }
  return result;
}

std::string TokenEditor::copy(Tokens range) {
  const std::vector<State> saved(edits.begin() + range.begin, edits.begin() + range.end);
  // The use of a macro that needs no edit is copied as it was written.
  for (unsigned token = range.begin; token < range.end; token = useOf(token).end) {
    const Tokens use = useOf(token);
    const auto extent = text.extentOf(token);
    const StringRef written =
        text.sources.getBufferData(extent.file).slice(extent.begin, extent.end);
    if (isFromMacro(token) && covers(range, token) && !llvm::is_contained(written, '\n') &&
        std::all_of(&edits[use.begin], &edits[use.end - 1] + 1,
                    [](const State &state) { return state.edit == Edit(); }))
      replace(use, written.str());
  }
  std::string result = spell(range, false);
  std::ranges::copy(saved, edits.begin() + range.begin);
  for (const unsigned token : {range.begin, range.end - 1})
    edits[token].needsExpansion |= !covers(range, token);
  return result;
}

class TokenEditor::Finisher {
public:
  Finisher(const TokenEditor &editor, Notes &notes)
      : editor(editor), text(editor.text), sources(text.sources), states(editor.edits),
        notes(notes) {}

  FileEdits run(llvm::function_ref<bool(unsigned)> counts) {
    for (unsigned token = 0; token < states.size(); token = editor.useOf(token).end)
      if (counts(token))
        collect(editor.useOf(token));
    for (const auto &[location, tokens] : spellings)
      vote(tokens);
    for (const auto &[location, tokens] : spellings)
      if (const auto *kept =
              llvm::find_if(tokens, [&](unsigned token) { return !isExpanded(token); });
          kept != tokens.end())
        apply(location, states[*kept].edit);
    for (const Tokens use : uses)
      finishUse(use);
    return std::move(result);
  }

private:
  SourceLocation spellingOf(unsigned token) const {
    return sources.getSpellingLoc(text.locationOf(token));
  }
  bool isExpanded(unsigned token) const { return expanded.contains(editor.useOf(token).begin); }
  void expand(unsigned token) { expanded.insert(editor.useOf(token).begin); }
  bool isRemoved(Tokens use) const {
    return std::all_of(&states[use.begin], &states[use.end - 1] + 1,
                       [](const State &state) { return state.isRemoved; });
  }

  void collect(Tokens use) {
    State &first = states[use.begin], &last = states[use.end - 1];
    if (!editor.isFromMacro(use.begin)) {
      apply(text.locationOf(use.begin), {first.outerBefore + first.edit.before,
                                         first.edit.after + first.outerAfter, first.edit.spelling});
      return;
    }
    uses.push_back(use);
    if (isRemoved(use))
      return;
    // A macro that would be left with nothing of its own stays as it is, for its other uses.
    if (std::all_of(&first, &last + 1, [](const State &state) {
          return state.edit.spelling && StringRef(*state.edit.spelling).trim(", ").empty();
        }))
      return expand(use.begin);
    // Text at the two ends alone need not go inside.
    std::vector<State> inner(&first, &last + 1);
    inner.front().edit.before = inner.back().edit.after = "";
    if (llvm::all_of(inner, [](const State &state) { return state.edit == Edit(); })) {
      first.outerBefore += std::exchange(first.edit.before, "");
      last.outerAfter.insert(0, std::exchange(last.edit.after, ""));
    }
    const bool isFragile =
        llvm::any_of(inner, std::mem_fn(&State::needsExpansion)) || splitsArgument(use);
    for (unsigned token = use.begin; token < use.end; ++token) {
      spellings[spellingOf(token)].push_back(token);
      if (states[token].edit != Edit() && (isFragile || !canEdit(token)))
        expand(token);
    }
  }

  /// Whether an edit would give a macro's argument a comma outside parentheses.
  bool splitsArgument(Tokens use) const {
    llvm::DenseMap<SourceLocation, int> depths;
    for (unsigned token = use.begin; token < use.end; ++token) {
      const SourceLocation location = text.locationOf(token);
      if (!sources.isMacroArgExpansion(location))
        continue;
      const Edit &edit = states[token].edit;
      int &depth = depths[sources.getImmediateExpansionRange(location).getBegin()];
      for (const char letter :
           edit.before + edit.spelling.value_or(text.tokens[token].text.str()) + edit.after) {
        depth += (letter == '(') - (letter == ')');
        if (depth < 0 || (depth == 0 && letter == ',' && edit != Edit()))
          return true;
      }
    }
    return llvm::any_of(depths, [](const auto &entry) { return entry.second != 0; });
  }

  /// Other files may use a header's macros, and need them as they are.
  bool canEdit(unsigned token) const {
    const Edit &edit = states[token].edit;
    return sources.getFileID(spellingOf(token)) == text.extentOf(token).file &&
           !llvm::is_contained(edit.before + edit.spelling.value_or("") + edit.after, '\n');
  }

  void vote(ArrayRef<unsigned> tokens) {
    const Edit *winner = nullptr;
    for (const unsigned token : tokens)
      if (!isExpanded(token) && (!winner || states[token].edit == Edit()))
        winner = &states[token].edit;
    for (const unsigned token : tokens)
      if (winner && states[token].edit != *winner)
        expand(token);
  }

  void apply(SourceLocation location, const Edit &edit) {
    if (edit == Edit())
      return;
    const auto [file, begin] = sources.getDecomposedLoc(location);
    const StringRef source = sources.getBufferData(file);
    unsigned end = begin + Lexer::MeasureTokenLength(location, sources, text.language);
    std::string spelling =
        edit.before + edit.spelling.value_or(source.slice(begin, end).str()) + edit.after;
    TextEdits &list = editsOf(file);
    // Of the spaces on both sides of a word that goes, one set stays.
    unsigned kept = begin;
    auto earlier = list.rbegin();
    for (; earlier != list.rend() && earlier->end == kept && earlier->text.empty(); ++earlier)
      kept = earlier->begin;
    const bool followsEdit = earlier != list.rend() && earlier->end == kept;
    const char previous = followsEdit ? earlier->text.back() : kept ? source[kept - 1] : ' ';
    if (spelling.empty() ? StringRef(" \t\n(").contains(previous) : spelling.back() == ' ')
      end = source.size() - source.substr(end).ltrim(" \t").size();
    unsigned start = begin;
    while (StringRef(spelling).starts_with(",") && start > (list.empty() ? 0 : list.back().end) &&
           source[start - 1] == ' ')
      --start;
    // Nor does a space stay among the words that one word replaces, as in `indexof (s)`.
    if (spelling.empty() && !list.empty() && !list.back().text.empty() && list.back().end < begin &&
        isNamePart(list.back().text.back()) && source[begin] == '(' &&
        source.slice(list.back().end, begin).trim(' ').empty()) {
      start = list.back().end;
      end = begin + 1;
    }
    list.push_back({start, end, std::move(spelling)});
  }

  void finishUse(Tokens use) {
    const auto [file, begin, end] = text.extentOf(use.begin);
    const StringRef written = sources.getBufferData(file).slice(begin, end);
    TextEdits &list = editsOf(file);
    if (isExpanded(use.begin))
      notes.push_back({Note::ExpandedMacro, written.take_while(isNamePart).str(),
                       text.tokens[use.begin].location});
    if (isExpanded(use.begin) || isRemoved(use)) {
      list.push_back({begin, end, editor.spell(use, true)});
      return;
    }
    // These replace a letter, so that they cannot be taken for part of the text around them.
    const std::string &before = states[use.begin].outerBefore,
                      &after = states[use.end - 1].outerAfter;
    if (written.size() == 1 && !(before + after).empty())
      list.push_back({begin, end, before + written.str() + after});
    if (written.size() > 1 && !before.empty())
      list.push_back({begin, begin + 1, before + written.front()});
    if (written.size() > 1 && !after.empty())
      list.push_back({end - 1, end, written.back() + after});
  }

  TextEdits &editsOf(FileID file) {
    TextEdits *&list = lists[file];
    if (!list)
      list = &result[realPathOf(sources, file)];
    return *list;
  }

  const TokenEditor &editor;
  const frontend::SourceText &text;
  const SourceManager &sources;
  std::vector<State> states;
  Notes &notes;
  std::vector<Tokens> uses;
  /// The tokens that come from each place in a macro's definition or argument.
  std::map<SourceLocation, SmallVector<unsigned, 2>> spellings;
  llvm::DenseSet<unsigned> expanded; ///< Uses, by their first token.
  llvm::DenseMap<FileID, TextEdits *> lists;
  FileEdits result;
};

FileEdits TokenEditor::finish(llvm::function_ref<bool(unsigned)> counts, Notes &notes) const {
  return Finisher(*this, notes).run(counts);
}

} // namespace brookc::migrate
