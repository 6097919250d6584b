#include "Rewrite/MacroShield.h"

#include "clang/Basic/CharInfo.h"
#include "llvm/Support/FormatVariadic.h"

using llvm::StringRef;

namespace brookc::rewrite {
namespace {

std::set<StringRef> findQualifiedMacros(const frontend::SourceText &text, StringRef line) {
  auto isInWord = [](char letter) { return clang::isAsciiIdentifierContinue(letter); };
  std::set<StringRef> names;
  for (StringRef rest = line; !rest.empty();) {
    const StringRef gap = rest.take_until(isInWord);
    const StringRef word = rest.drop_front(gap.size()).take_while(isInWord);
    rest = rest.drop_front(gap.size() + word.size());
    if ((gap.ends_with("::") || rest.starts_with("::")) && text.macroNames.contains(word))
      names.insert(word);
  }
  return names;
}

} // namespace

std::string shieldFromMacros(const frontend::SourceText &text, StringRef code) {
  std::string result;
  while (!code.empty()) {
    const StringRef line = code.split('\n').first;
    std::string before, after;
    if (!line.starts_with("#")) {
      for (const StringRef name : findQualifiedMacros(text, line)) {
        before += llvm::formatv("\n#pragma push_macro(\"{0}\")\n#undef {0}", name);
        after += llvm::formatv("#pragma pop_macro(\"{0}\")\n", name);
      }
    }
    if (before.empty())
      result += code.take_front(line.size() + 1);
    else
      result += llvm::formatv("{0}\n{1}\n{2}", before, line, after);
    code = code.substr(line.size() + 1);
  }
  return result;
}

} // namespace brookc::rewrite
