#include "Frontend/SourceText.h"

#include "clang/Lex/Lexer.h"

using namespace clang;

namespace brookc::frontend {

SourceLine presumedLine(const SourceManager &sources, const LangOptions &language,
                        SourceLocation location) {
  const PresumedLoc where = sources.getPresumedLoc(location);
  if (where.isInvalid())
    return {};
  llvm::SmallString<128> file(where.getFilename());
  language.remapPathPrefix(file);
  return {std::string(file), where.getLine()};
}

std::optional<SourceText::Origin> SourceText::originOf(SourceLocation location) const {
  auto found = location.isValid() ? origins.find(location) : origins.end();
  return found == origins.end() ? std::nullopt : std::optional(found->second);
}

std::pair<unsigned, unsigned> SourceText::expansionOf(unsigned token) const {
  const SourceLocation start = sources.getExpansionLoc(locationOf(token));
  auto sharesStart = [&](unsigned other) {
    return other < tokens.size() && sources.getExpansionLoc(locationOf(other)) == start;
  };
  unsigned begin = token, end = token + 1;
  while (sharesStart(begin - 1))
    --begin;
  while (sharesStart(end))
    ++end;
  return {begin, end};
}

SourceText::Extent SourceText::extentOf(unsigned token) const {
  const CharSourceRange range = sources.getExpansionRange(locationOf(token));
  const SourceLocation last = range.getEnd();
  auto [file, begin] = sources.getDecomposedLoc(range.getBegin());
  return {file, begin,
          sources.getFileOffset(last) + Lexer::MeasureTokenLength(last, sources, language)};
}

} // namespace brookc::frontend
