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

std::pair<std::string, std::string> hideMacros(const std::set<llvm::StringRef> &names) {
  std::string hide, restore;
  for (const llvm::StringRef name : names) {
    hide += ("#pragma push_macro(\"" + name + "\")\n#undef " + name + "\n").str();
    restore += ("#pragma pop_macro(\"" + name + "\")\n").str();
  }
  return {hide, restore};
}

std::string replaceAll(std::string text, llvm::StringRef from, llvm::StringRef to) {
  for (std::size_t at = 0; (at = text.find(from, at)) != std::string::npos; at += to.size())
    text.replace(at, from.size(), to);
  return text;
}

void addIdentifiers(llvm::StringRef text, llvm::StringSet<> &identifiers) {
  const std::vector<llvm::StringRef> tokens = rawTokensOf(text);
  for (std::size_t at = 0; at < tokens.size(); ++at) {
    // `assert` of <assert.h> is no use of the macro.
    if (!clang::isValidAsciiIdentifier(tokens[at]) ||
        (at >= 2 && tokens[at - 2] == "include" && tokens[at - 1] == "<"))
      continue;
    identifiers.insert(tokens[at]);
    if (at + 1 < tokens.size() && tokens[at + 1] == "(")
      identifiers.insert(tokens[at].str() + "(");
    if (at >= 2 && tokens[at - 1] == "::")
      identifiers.insert((tokens[at - 2] + "::" + tokens[at]).str());
  }
}

} // namespace brookc::migrate
