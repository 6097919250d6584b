#include "Migrate/Excerpt.h"

#include "Frontend/Preprocessing.h"
#include "Migrate/Words.h"
#include "Support/Text.h"

#include "clang/Lex/Preprocessor.h"

using namespace clang;

namespace brookc::migrate {
namespace {

using frontend::Directive;
using frontend::SourceText;

/// The end of the line, if no more than a comment is left on it.
unsigned endWithComment(StringRef source, unsigned end) {
  const StringRef rest = source.substr(end).split('\n').first, comment = rest.trim();
  const bool isComment = comment.starts_with("//") ||
                         (comment.starts_with("/*") && comment.find("*/") == comment.size() - 2);
  return isComment ? end + rest.size() : end;
}

class Cutter {
public:
  Cutter(const frontend::Program &program, const Excerpt &excerpt, const FileEdits &edits)
      : program(program), text(program.text), excerpt(excerpt), edits(edits) {}

  Document run() {
    for (const Excerpt::Piece &piece : excerpt.pieces)
      keep(piece);
    for (std::size_t known = 0; std::exchange(known, keptCount) != keptCount;)
      for (const auto &[id, file] : text.files)
        keepDirectives(id, file);

    const FileID main = text.sources.getMainFileID();
    std::string restore;
    if (excerpt.headers == Excerpt::Headers::Isolated)
      std::tie(document.text, restore) = hideMacros(ownMacros());
    else
      appendNotice(main);
    document.text += excerpt.preface;
    document.separate();
    if (excerpt.headers != Excerpt::Headers::Included)
      defineOuterMacros();
    appendFile(main);
    document.text = StringRef(document.text).rtrim().str() + "\n";
    document.text += restore.empty() ? "" : "\n" + restore;
    return std::move(document);
  }

private:
  struct Item {
    unsigned end = 0;
    std::string before, after;
    const Directive *directive = nullptr;
  };
  using Items = std::map<unsigned, Item>;

  StringRef sourceOf(FileID file) const { return text.sources.getBufferData(file); }

  bool overlaps(FileID file, unsigned begin, unsigned end) {
    const auto next = items[file].lower_bound(end);
    return next != items[file].begin() && std::prev(next)->second.end > begin;
  }

  void keep(const Excerpt::Piece &piece) {
    const auto [file, begin, end] = extentWithComments(text, piece.tokens);
    Items &own = items[file];
    // One use of a macro may give several pieces.
    Item &item = overlaps(file, begin, end) ? std::prev(own.lower_bound(end))->second : own[begin];
    item = {std::max(item.end, end), item.before + piece.before, item.after + piece.after};
    Document edited;
    appendRange(edited, file, begin, end);
    addIdentifiers(edited.text + piece.after, words);
    // A name that a macro pastes together stands nowhere in the text.
    for (const frontend::MacroUse &use : text.macroUses) {
      if (!piece.tokens.contains(use.token))
        continue;
      const auto [home, offset] = text.sources.getDecomposedLoc(use.location);
      if (words.contains(sourceOf(home).substr(offset).take_while(isNamePart)))
        words.insert(use.name);
    }
    ++keptCount;
  }

  void keep(FileID file, const Directive &directive) {
    if (overlaps(file, directive.begin, directive.end))
      return;
    items[file][startOfLine(sourceOf(file), directive.begin)] = {.end = directive.end,
                                                                 .directive = &directive};
    if (directive.name != "include")
      addIdentifiers(sourceOf(file).slice(directive.begin, directive.end), words);
    ++keptCount;
  }

  void keepDirectives(FileID id, const frontend::SourceFile &file) {
    std::vector<std::vector<const Directive *>> open;
    for (const Directive &directive : file.directives) {
      const StringRef name = directive.name;
      if (name.starts_with("if"))
        open.emplace_back();
      if ((name.starts_with("if") || name.starts_with("el") || name == "endif") && !open.empty())
        open.back().push_back(&directive);
      if (name == "endif" && !open.empty()) {
        if (overlaps(id, open.back().front()->begin, directive.end))
          for (const Directive *part : open.back())
            keep(id, *part);
        open.pop_back();
      } else if (name == "define" || name == "undef") {
        const std::vector<StringRef> tokens =
            rawTokensOf(sourceOf(id).slice(directive.begin, directive.end));
        if (tokens.size() > 2 && words.contains(tokens[2]))
          keep(id, directive);
      } else if (directive.entered.isValid() && !items[directive.entered].empty()) {
        keep(id, directive);
      }
    }
  }

  /// Those that what is kept defines or tests.
  std::set<StringRef> ownMacros() {
    llvm::StringSet<> tested;
    for (const auto &[id, file] : text.files)
      for (const Directive &directive : file.directives)
        if (overlaps(id, directive.begin, directive.end) &&
            (directive.name.starts_with("if") || directive.name.starts_with("elif")))
          addIdentifiers(
              sourceOf(id).slice(directive.begin, directive.end).split(directive.name).second,
              tested);
    std::set<StringRef> names;
    for (const StringRef word : words.keys()) {
      const IdentifierInfo *name = program.preprocessor.getIdentifierInfo(word);
      const MacroInfo *macro = program.preprocessor.getMacroInfo(name);
      if ((text.macroNames.contains(word) || text.skippedMacros.contains(word) ||
           tested.contains(word)) &&
          word != "defined" && !name->isKeyword(text.language) &&
          !name->isCPlusPlusOperatorKeyword() && !(macro && macro->isBuiltinMacro()))
        names.insert(word);
    }
    return names;
  }

  /// Those of the command line, the compiler and the system's headers.
  void defineOuterMacros() {
    const Preprocessor &preprocessor = program.preprocessor;
    std::map<StringRef, std::string> definitions;
    for (std::size_t known = 0; std::exchange(known, words.size()) != words.size();) {
      for (const auto &entry : preprocessor.macros()) {
        const StringRef name = entry.first->getName();
        const MacroInfo *macro =
            words.contains(name) ? preprocessor.getMacroInfo(entry.first) : nullptr;
        if (!macro || macro->isBuiltinMacro() || name == "assert" ||
            text.files.contains(text.sources.getFileID(macro->getDefinitionLoc())))
          continue;
        std::vector<std::string> parameters;
        for (const IdentifierInfo *parameter : macro->params())
          parameters.push_back(parameter->getName() == "__VA_ARGS__" ? "..."
                                                                     : parameter->getName().str());
        definitions[name] = (macro->isFunctionLike() ? "(" + join(parameters) + ") " : " ") +
                            frontend::spellTokens(preprocessor, macro->tokens());
        addIdentifiers(definitions[name], words);
      }
    }
    if (!definitions.empty())
      document.text += "// Macros from the host's compiler, its headers and its command line.\n";
    for (const auto &[name, definition] : definitions)
      document.text += format("#ifndef {0}\n#define {0}{1}\n#endif\n", name.str(),
                              StringRef(definition).rtrim().str());
    document.separate();
  }

  void appendNotice(FileID file) {
    const StringRef notice = sourceOf(file).take_front(endOfOpeningComments(sourceOf(file)));
    if (!StringRef(document.text).contains(notice))
      document.text += notice;
    document.separate();
  }

  /// The edited text, with the files that a kernel includes in its body.
  void appendRange(Document &into, FileID file, unsigned begin, unsigned end) const {
    const TextEdits own = lookup(edits, realPathOf(text.sources, file));
    for (const Directive &directive : text.files.find(file)->second.directives) {
      if (excerpt.headers == Excerpt::Headers::Included || directive.entered.isInvalid() ||
          directive.begin < begin || directive.end > end)
        continue;
      into.append(sourceOf(file), own, std::exchange(begin, directive.end), directive.begin);
      appendRange(into, directive.entered, 0, sourceOf(directive.entered).size());
    }
    into.append(sourceOf(file), own, begin, end);
  }

  void appendFile(FileID file) {
    const StringRef source = sourceOf(file);
    unsigned previous = 0;
    for (const auto &[begin, item] : items[file]) {
      if (source.slice(std::exchange(previous, item.end), begin).count('\n') > 1)
        document.separate();
      if (item.directive && item.directive->entered.isValid() &&
          (excerpt.headers != Excerpt::Headers::Included ||
           excerpt.inlinedFiles.contains(item.directive->entered))) {
        appendNotice(item.directive->entered);
        appendFile(item.directive->entered);
        continue;
      }
      document.text += item.before;
      appendRange(document, file, begin, item.end);
      document.text += "\n" + item.after;
    }
  }

  const frontend::Program &program;
  const SourceText &text;
  const Excerpt &excerpt;
  const FileEdits &edits;
  std::map<FileID, Items> items;
  std::size_t keptCount = 0;
  llvm::StringSet<> words; ///< The identifiers in what is kept.
  Document document;
};

} // namespace

SourceText::Extent extentWithComments(const SourceText &text, Tokens tokens) {
  const SourceText::Extent first = text.extentOf(tokens.begin);
  const StringRef source = text.sources.getBufferData(first.file);
  unsigned previous = endOfOpeningComments(source);
  for (unsigned token = tokens.begin; token-- > 0;) {
    if (const SourceText::Extent extent = text.extentOf(token);
        extent.file == first.file && extent.end <= first.begin) {
      previous = std::max(previous, endWithComment(source, extent.end));
      break;
    }
  }
  for (const Directive &directive : text.files.find(first.file)->second.directives)
    if (directive.begin < first.begin)
      previous = std::max(previous, directive.end);

  unsigned begin = first.begin - source.slice(previous, first.begin).ltrim().size();
  if (!rawTokensOf(source.slice(begin, first.begin)).empty()) // Macros that gave nothing.
    begin = first.begin;
  return {first.file, std::max(std::min(previous, begin), startOfLine(source, begin)),
          endWithComment(source, text.extentOf(tokens.end - 1).end)};
}

Document cutOut(const frontend::Program &program, const Excerpt &excerpt, const FileEdits &edits) {
  return Cutter(program, excerpt, edits).run();
}

} // namespace brookc::migrate
