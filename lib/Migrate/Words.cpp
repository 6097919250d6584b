#include "Migrate/Words.h"

#include "clang/Basic/CharInfo.h"
#include "clang/Lex/Lexer.h"

namespace brookc::migrate {

std::vector<llvm::StringRef> rawTokensOf(llvm::StringRef text) {
  const std::string terminated = text.str();
  clang::LangOptions language;
  language.CPlusPlus = language.CPlusPlus11 = language.LineComment = true;
  const char *start = terminated.data();
  clang::Lexer lexer({}, language, start, start, start + terminated.size());
  std::vector<llvm::StringRef> tokens;
  for (clang::Token token; lexer.LexFromRawLexer(token), token.isNot(clang::tok::eof);)
    tokens.push_back(
        text.substr(lexer.getBufferLocation() - start - token.getLength(), token.getLength()));
  return tokens;
}

void addIdentifiers(llvm::StringRef text, llvm::StringSet<> &identifiers) {
  const std::vector<llvm::StringRef> tokens = rawTokensOf(text);
  for (std::size_t at = 0; at < tokens.size(); ++at) {
    if (!clang::isValidAsciiIdentifier(tokens[at]))
      continue;
    identifiers.insert(tokens[at]);
    if (at >= 2 && tokens[at - 1] == "::")
      identifiers.insert((tokens[at - 2] + "::" + tokens[at]).str());
  }
}

} // namespace brookc::migrate
