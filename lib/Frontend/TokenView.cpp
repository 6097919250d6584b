#include "Frontend/TokenView.h"

namespace brookc::frontend {

TokenView::TokenView(llvm::ArrayRef<kernel::Token> tokens) : tokens(tokens), next(tokens.size()) {
  // Each kind of bracket is matched on its own, so a stray parenthesis does not move a brace.
  constexpr llvm::StringLiteral opening = "([{", closing = ")]}";
  std::vector<unsigned> open[3];
  for (unsigned at = 0; at < size(); ++at) {
    next[at] = at + 1;
    llvm::StringRef text = tokens[at].text;
    if (text.size() != 1)
      continue;
    if (size_t kind = opening.find(text[0]); kind != llvm::StringRef::npos) {
      open[kind].push_back(at);
      next[at] = size();
    } else if (kind = closing.find(text[0]); kind != llvm::StringRef::npos && !open[kind].empty()) {
      next[open[kind].back()] = at + 1;
      open[kind].pop_back();
    }
  }
}

bool TokenView::isTypeKeyword(unsigned at) const {
  return is(at, {"void", "bool", "char", "short", "int", "long", "float", "double", "signed",
                 "unsigned", "wchar_t"});
}

bool TokenView::isModifier(unsigned at) const {
  return is(at, {"static", "extern", "typedef", "const", "volatile", "register", "inline",
                 "constexpr", "mutable", "thread_local", "__thread"});
}

bool TokenView::isName(unsigned at) const {
  return isWord(at) && !isTypeKeyword(at) && !isModifier(at) &&
         !is(at, {"struct",   "class",       "union",      "enum",         "typename",
                  "template", "using",       "namespace",  "operator",     "friend",
                  "virtual",  "explicit",    "return",     "if",           "else",
                  "for",      "while",       "do",         "switch",       "case",
                  "default",  "goto",        "new",        "delete",       "throw",
                  "try",      "catch",       "sizeof",     "and",          "or",
                  "not",      "xor",         "bitand",     "bitor",        "compl",
                  "not_eq",   "co_return",   "co_await",   "co_yield",     "requires",
                  "concept",  "static_cast", "const_cast", "dynamic_cast", "reinterpret_cast"});
}

} // namespace brookc::frontend
