// The C++ compiler preprocesses the host text again, perhaps with other macros. This finds what it
// may then see that brookc did not.
#include "Frontend/Preprocessing.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"

using namespace clang;

namespace brookc::frontend {
namespace {

struct RawToken {
  Token token;
  bool isSkipped = false;

  SourceLocation location() const { return SourceLocation::getFromRawEncoding(token.location); }
};

class RawScanner {
public:
  RawScanner(const Preprocessed &preprocessed, SourceText &text)
      : preprocessed(preprocessed), text(text) {}

  std::vector<HiddenName> run();

private:
  void lex(FileID id, SourceFile &file);
  Directive readDirective(ArrayRef<RawToken> line, StringRef buffer);
  void findUntranslated(ArrayRef<RawToken> tokens, SourceFile &file) const;
  std::vector<HiddenName> findHiddenNames();

  const Preprocessed &preprocessed;
  SourceText &text;
  std::vector<RawToken> code; ///< The tokens outside directives.
};

/// `line` runs from the '#' to the end of the directive, which is its last token.
Directive RawScanner::readDirective(ArrayRef<RawToken> line, StringRef buffer) {
  auto offsetOf = [&](const RawToken &raw) { return text.sources.getFileOffset(raw.location()); };
  Directive directive{offsetOf(line.front()), offsetOf(line.back()), line[1].token.text};
  if (line.size() < 4)
    return directive;
  if (directive.name == "define") {
    if (line.front().isSkipped)
      text.skippedMacros[line[2].token.text] |=
          !buffer.substr(offsetOf(line[2]) + line[2].token.text.size()).starts_with("(");
  } else if (directive.name == "include") {
    const StringRef operand = buffer.slice(offsetOf(line[2]), directive.end);
    if (operand.starts_with("\"") || operand.starts_with("<"))
      directive.header = operand.take_front(operand.find_first_of("\">", 1) + 1);
    const Preprocessed::Inclusion inclusion = preprocessed.inclusions.lookup(line[0].location());
    directive.file = inclusion.file;
    directive.entered = inclusion.entered;
    directive.isSystem = inclusion.isSystem;
  }
  return directive;
}

void RawScanner::lex(FileID id, SourceFile &file) {
  const SourceManager &sources = text.sources;
  const StringRef buffer = sources.getBufferData(id);
  // A range runs from the directive that opens it through the name of the one that closes it.
  std::vector<std::pair<unsigned, unsigned>> skipped;
  for (SourceRange range : preprocessed.skipped)
    if (sources.getFileID(range.getBegin()) == id)
      skipped.emplace_back(sources.getFileOffset(range.getBegin()),
                           sources.getFileOffset(range.getEnd()));
  auto isSkipped = [&](unsigned offset) {
    auto next = llvm::partition_point(skipped, [&](auto range) { return range.second <= offset; });
    return next != skipped.end() && next->first <= offset;
  };

  Lexer lexer(id, sources.getBufferOrFake(id), sources, text.language);
  clang::Token token;
  auto next = [&] {
    lexer.LexFromRawLexer(token);
    const unsigned offset = sources.getFileOffset(token.getLocation());
    const StringRef spelling =
        token.is(tok::raw_identifier) ? rawName(token) : buffer.substr(offset, token.getLength());
    return RawToken{{kindOf(token), spelling, token.getLocation().getRawEncoding()},
                    isSkipped(offset)};
  };

  const size_t first = code.size();
  for (RawToken raw = next(); token.isNot(tok::eof); raw = next()) {
    if (token.isNot(tok::hash) || !token.isAtStartOfLine()) {
      code.push_back(raw);
      continue;
    }
    SmallVector<RawToken> line{raw};
    lexer.setParsingPreprocessorDirective(true);
    while (!token.isOneOf(tok::eod, tok::eof))
      line.push_back(next());
    Directive &directive = file.directives.emplace_back(readDirective(line, buffer));
    directive.skipsBranch =
        (directive.name.starts_with("if") || directive.name.starts_with("el")) &&
        isSkipped(directive.end + 1);
  }
  findUntranslated(ArrayRef(code).drop_front(first), file);
}

void RawScanner::findUntranslated(ArrayRef<RawToken> tokens, SourceFile &file) const {
  while (!(tokens = tokens.drop_until([](const RawToken &raw) { return raw.isSkipped; })).empty()) {
    std::vector<Token> range;
    for (; !tokens.empty() && tokens.front().isSkipped; tokens = tokens.drop_front())
      range.push_back(tokens.front().token);
    for (unsigned construct : filterTokens(range).constructs)
      file.untranslated.push_back(text.sources.getFileOffset(
          SourceLocation::getFromRawEncoding(range[construct].location)));
  }
  llvm::sort(file.untranslated);
  file.untranslated.erase(llvm::unique(file.untranslated), file.untranslated.end());
}

std::vector<HiddenName> RawScanner::findHiddenNames() {
  llvm::DenseSet<SourceLocation> seen = preprocessed.expandedMacros;
  for (unsigned index = 0; index < text.tokens.size(); ++index)
    seen.insert(text.sources.getSpellingLoc(text.locationOf(index)));

  std::vector<HiddenName> hidden;
  for (const RawToken &raw : code)
    if (raw.token.kind == Token::Identifier && !seen.contains(raw.location()))
      hidden.push_back({raw.token.text, raw.location()});
  llvm::sort(hidden, [](const auto &a, const auto &b) { return a.location < b.location; });
  return hidden;
}

std::vector<HiddenName> RawScanner::run() {
  for (auto &[id, file] : text.files)
    lex(id, file);
  return findHiddenNames();
}

} // namespace

StringRef rawName(const clang::Token &identifier) {
  if (!identifier.needsCleaning())
    return identifier.getRawIdentifier();
  static llvm::StringSet<> names;
  std::string name = identifier.getRawIdentifier().str();
  llvm::erase_if(name, [](char letter) { return letter == '\\' || llvm::isSpace(letter); });
  return names.insert(name).first->getKey();
}

std::vector<HiddenName> scanRawText(const Preprocessed &preprocessed, SourceText &text) {
  return RawScanner(preprocessed, text).run();
}

} // namespace brookc::frontend
