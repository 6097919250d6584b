#include "Frontend/OldC.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/StringSwitch.h"

using llvm::StringRef;

namespace brookc::frontend {
namespace {

void filterVoidMain(const TokenView &tokens, unsigned at, BrookSyntax &syntax) {
  if (tokens[at] != "void" || tokens[at + 1] != "main" || tokens[at + 2] != "(")
    return;
  syntax.edits[at].replacement = "int";
  const unsigned body = tokens.skip(at + 2);
  if (tokens[body] != "{")
    return;
  for (unsigned inner = body; inner < tokens.skip(body); ++inner)
    if (tokens[inner] == "return" && tokens[inner + 1] == ";")
      syntax.edits[inner].after = " 0";
}

/// Turns `f(a, b) float *a; {` into `f(float *a, int b) {`. Returns false for anything else.
bool filterOldParameters(const TokenView &tokens, unsigned open, BrookSyntax &syntax) {
  const unsigned first = tokens.skip(open);
  llvm::StringMap<std::string> declarations;
  for (unsigned at = open + 1; at < first; at += 2) {
    if (!tokens.isName(at) || !tokens.is(at + 1, {",", ")"}))
      return false;
    declarations[tokens[at]] = "int " + tokens[at].str();
  }

  unsigned at = first;
  while (tokens[at] != "{") {
    const unsigned typeBegin = at;
    while (tokens.isWord(at) && !declarations.contains(tokens[at]))
      ++at;
    if (at == typeBegin)
      return false;
    const std::string type = spell(tokens.all(), {}, typeBegin, at);
    do {
      const unsigned begin = at;
      while (tokens.is(at, {"*", "(", "const"}))
        ++at;
      auto parameter = declarations.find(tokens[at]);
      for (at = begin; !tokens.is(at, {",", ";", "{", "<", ""});)
        at = tokens.skip(at);
      if (parameter == declarations.end() || !tokens.is(at, {",", ";"}))
        return false;
      parameter->second = type + " " + spell(tokens.all(), {}, begin, at);
    } while (tokens[at++] == ",");
  }
  if (at == first)
    return false;
  for (unsigned name = open + 1; name < first; name += 2)
    syntax.edits[name].replacement = declarations[tokens[name]];
  for (unsigned old = first; old < at; ++old)
    syntax.edits[old].replacement = "";
  return true;
}

/// No expression or declarator has a name and then another word, but for `a and b` and the like.
bool precedesDeclarator(const TokenView &tokens, unsigned at) {
  return (tokens.isName(at + 1) && tokens[at + 1] != "__attribute__") ||
         tokens.is(at + 1, {"const", "volatile", "static"});
}

void filterAlignment(const TokenView &tokens, unsigned at, BrookSyntax &syntax) {
  // Unlike `alignas`, the attribute may stand among the specifiers.
  const bool takesType = tokens.isTypeKeyword(at + 2) || tokens[at + 2] == "struct";
  syntax.edits[at].replacement =
      takesType ? "__attribute__((aligned(alignof" : "__attribute__((aligned";
  syntax.edits[tokens.skip(at + 1) - 1].after += takesType ? ")))" : "))";
}

} // namespace

bool usesRestrictAsName(const TokenView &tokens) {
  for (unsigned at = 0; at < tokens.size(); ++at)
    if (tokens[at] == "restrict" && !precedesDeclarator(tokens, at) &&
        !(tokens.is(at - 1, {"*", "const", "volatile"}) &&
          tokens.is(at + 1, {",", ")", "*", "("})) &&
        !tokens.is(at - 1, {"[", "static"}))
      return true;
  return false;
}

void filterCKeyword(const TokenView &tokens, unsigned at, bool isRestrictAName,
                    BrookSyntax &syntax) {
  const StringRef word = tokens[at];
  if (word == "restrict" && (!isRestrictAName || precedesDeclarator(tokens, at))) {
    // C++ allows no qualifier in the brackets of an array parameter.
    const bool isInBrackets =
        tokens[at - 1] == "[" || (tokens.isModifier(at - 1) && tokens[at - 2] == "[");
    syntax.edits[at].replacement = isInBrackets ? "" : "__restrict";
  } else if (tokens.is(at, {"static", "const"}) &&
             (tokens[at - 1] == "[" || (tokens[at - 1] == "restrict" && tokens[at - 2] == "["))) {
    syntax.edits[at].replacement = "";
  } else if (word == "_Alignas" && tokens[at + 1] == "(") {
    filterAlignment(tokens, at, syntax);
  } else if (word.starts_with("_")) {
    const StringRef spelling = llvm::StringSwitch<StringRef>(word)
                                   .Case("_Static_assert", "static_assert")
                                   .Case("_Bool", "bool")
                                   .Case("_Alignof", "alignof")
                                   .Case("_Thread_local", "thread_local")
                                   .Case("_Noreturn", "__attribute__((noreturn))")
                                   .Default("");
    if (!spelling.empty())
      syntax.edits[at].replacement = spelling.str();
  }
}

void filterOctal(const TokenView &tokens, unsigned at, BrookSyntax &syntax) {
  const StringRef text = tokens[at], digits = text.rtrim("uUlL");
  const size_t bad = digits.find_first_of("89");
  if (!digits.starts_with("0") || bad == StringRef::npos || !llvm::all_of(digits, llvm::isDigit))
    return;
  std::string valid = (digits.take_front(bad) + text.drop_front(digits.size())).str();
  syntax.complaints.push_back({at, diag::warn_host_octal, {text.str(), valid}});
  syntax.edits[at].replacement = valid;
}

void filterOldDeclaration(const TokenView &tokens, unsigned begin, bool isAtFileScope,
                          BrookSyntax &syntax) {
  if (tokens[begin] == "auto" && tokens.isTypeKeyword(begin + 1))
    syntax.edits[begin].replacement = "";

  unsigned first = begin;
  while (tokens.is(first, {"static", "extern", "const", "register"}))
    ++first;
  bool impliesInt = first > begin && tokens.isName(first) && tokens.is(first + 1, {"=", ";", ","});

  if (isAtFileScope) {
    filterVoidMain(tokens, first, syntax);
    unsigned open = first;
    while (tokens.isWord(open) || tokens[open] == "*")
      ++open;
    if (open > first && tokens[open] == "(") {
      // `NAME(x) {` may be a macro from a header that was not found, so it takes more evidence.
      const bool isOld = filterOldParameters(tokens, open, syntax);
      const bool isFunction =
          isOld || tokens[first] == "main" || first > begin || tokens.isTypeKeyword(open + 1);
      impliesInt = open == first + 1 && tokens.isName(first) && isFunction &&
                   (isOld || tokens[tokens.skip(open)] == "{");
    }
  }
  if (impliesInt)
    syntax.edits[first].before = "int ";
}

} // namespace brookc::frontend
