#include "Frontend/TokenFilter.h"

#include "Frontend/OldC.h"
#include "Frontend/OwnVectors.h"
#include "Frontend/StreamDeclarations.h"

#include "llvm/ADT/StringExtras.h"

using llvm::StringRef;

namespace brookc::frontend {
namespace {

/// What an open bracket encloses.
enum class Scope { Namespace, Record, Block, Parentheses, Subscript };

class TokenFilter {
public:
  explicit TokenFilter(llvm::ArrayRef<Token> all) : tokens(all) {}

  BrookSyntax run();

private:
  std::optional<KernelSpan> findKernel(unsigned begin) const;
  bool hasStreamParameter(unsigned open) const;
  void filterDeclaration(unsigned at);
  void filterToken(unsigned at);
  void noteFixedType(unsigned at);
  void trackScope(unsigned at);
  Scope scopeOfBrace(unsigned at) const;
  unsigned spaceOfBrace(unsigned at);

  TokenView tokens;
  const bool isRestrictAName = usesRestrictAsName(tokens);
  BrookSyntax syntax;
  llvm::SmallVector<Scope> scopes{Scope::Namespace};
  llvm::SmallVector<unsigned> spaces{0}; ///< KernelSpan::space for each open Scope::Namespace.
  std::map<std::pair<unsigned, StringRef>, unsigned> spaceNumbers; ///< By parent and name.
  unsigned statement = 0; ///< The token after the last semicolon or brace.
  std::set<std::string> userFixedNames;
};

bool TokenFilter::hasStreamParameter(unsigned open) const {
  for (unsigned at = open + 1; !tokens.is(at, {")", "{", ";", ""}); at = tokens.skip(at))
    if (tokens[at] == "<" && tokens[at + 1] == ">" && tokens.is(at + 2, {",", ")"}))
      return true;
  return false;
}

/// A kernel is a run of words with `kernel` or `reduce` and a type in it, then a name and '('.
std::optional<KernelSpan> TokenFilter::findKernel(unsigned begin) const {
  KernelSpan span{begin, 0, begin};
  if (tokens[begin] == "extern" && tokens.isKind(begin + 1, Token::String))
    span.signature += 2;
  bool hasKeyword = false, hasType = false;
  unsigned at = span.signature;
  for (; !tokens.isWord(at) || tokens[at + 1] != "("; ++at) {
    if (tokens[at] == "Attribute" && tokens[at + 1] == "[")
      at = tokens.skip(at + 1) - 1;
    else if (tokens.is(at, {"kernel", "reduce"}) && tokens[at + 1] != "::" &&
             !tokens.is(at - 1, {"::", "struct", "class", "enum"}))
      hasKeyword = true;
    else if (tokens.isWord(at))
      hasType |= tokens.isTypeKeyword(at) || (tokens.isName(at) && tokens[at + 1] != "::");
    else if (tokens[at] != "::" && (tokens[at] != "*" || tokens[at + 2] != "("))
      return std::nullopt;
    span.returnsVoid |= tokens[at] == "void";
  }
  span.name = at;
  // `kernel f(int)` is a function, if the host has a type of that name.
  if (!hasKeyword || tokens[at - 1] == "::" || !(hasType || hasStreamParameter(at + 1)))
    return std::nullopt;
  while (!tokens.is(at, {"{", ";", ""}))
    ++at;
  span.end = tokens.skip(at);
  return span;
}

Scope TokenFilter::scopeOfBrace(unsigned at) const {
  if (tokens.isKind(at - 1, Token::String) && tokens[at - 2] == "extern")
    return Scope::Namespace;
  Scope scope = Scope::Block;
  for (unsigned word = statement; word < at; word = tokens.skip(word)) {
    if (tokens[word] == "namespace")
      return Scope::Namespace;
    if (tokens.is(word, {"struct", "class", "union"}))
      scope = Scope::Record;
    else if (tokens.is(word, {"(", "="}))
      scope = Scope::Block;
  }
  return scope;
}

unsigned TokenFilter::spaceOfBrace(unsigned at) {
  unsigned space = spaces.back();
  for (unsigned word = statement; word < at; word = tokens.skip(word))
    if (tokens.is(word, {"namespace", "::"}))
      space = spaceNumbers.try_emplace({space, tokens[word + 1]}, spaceNumbers.size() + 1)
                  .first->second;
  return space;
}

void TokenFilter::trackScope(unsigned at) {
  auto isBraced = [](Scope scope) { return scope < Scope::Parentheses; };
  const StringRef text = tokens[at];
  if (text == "(" || text == "[") {
    scopes.push_back(text == "(" ? Scope::Parentheses : Scope::Subscript);
  } else if (text == "{") {
    scopes.push_back(scopeOfBrace(at));
    if (scopes.back() == Scope::Namespace)
      spaces.push_back(spaceOfBrace(at));
  } else if (text == ")" || text == "]") {
    if (!isBraced(scopes.back()))
      scopes.pop_back();
  } else if (text == "}") {
    while (!isBraced(scopes.back()))
      scopes.pop_back();
    if (scopes.size() > 1 && scopes.back() == Scope::Namespace)
      spaces.pop_back();
    // Declarators may follow the body of a struct.
    if (scopes.size() > 1 && scopes.pop_back_val() == Scope::Record)
      return;
  }
  if (tokens.is(at, {";", "{", "}"}))
    statement = at + 1;
}

void TokenFilter::filterDeclaration(unsigned at) {
  const Scope scope = scopes.back();
  if (scope == Scope::Parentheses) {
    if (tokens[at - 1] == ";" ||
        (tokens[at - 1] == "(" && tokens.is(at - 2, {"for", "if", "constexpr", "switch", "while"})))
      filterStreamDeclaration(tokens, at, DeclarationContext::Header, syntax);
    else if (tokens.is(at - 1, {"(", ","}))
      filterStreamDeclaration(tokens, at, DeclarationContext::Parameter, syntax);
    return;
  }
  // A label, an attribute, a linkage or the use of an unknown macro may come first.
  const bool followsPrefix = tokens.is(at - 1, {":", ")", "]", "else", "do"}) ||
                             (tokens.isKind(at - 1, Token::String) && tokens[at - 2] == "extern");
  if (at == statement && scope != Scope::Record)
    filterOldDeclaration(tokens, at, scopes.size() == 1, syntax);
  if (at == statement || followsPrefix)
    filterStreamDeclaration(tokens, at,
                            scope == Scope::Record ? DeclarationContext::Member
                                                   : DeclarationContext::Statement,
                            syntax);
}

/// `fixed` is a type in Stanford's Brook, but a free name in Brook+ and a manipulator in C++.
void TokenFilter::noteFixedType(unsigned at) {
  const std::optional<ir::Type> type = ir::Type::named(tokens[at]);
  if (!type || type->encoding == ir::Encoding::Plain || tokens.is(at - 1, {"::", ".", "->"}))
    return;
  const bool followsType = tokens.isTypeKeyword(at - 1) || tokens.isName(at - 1) ||
                           tokens.is(at - 1, {"struct", "class", "using", "}", "*"});
  if (followsType && scopes.back() == Scope::Namespace && !tokens.isName(at + 1))
    userFixedNames.insert(tokens[at].str());
  const bool startsDeclaration = at == statement || tokens.isModifier(at - 1);
  if (tokens.isName(at + 1) || (tokens[at + 1] == "*" && startsDeclaration) ||
      (tokens[at + 1] == "*" && tokens.is(at + 2, {")", "*"})) ||
      (tokens[at - 1] == "<" && tokens[at + 1] == ">") || (tokens[at] != "fixed" && !followsType))
    syntax.fixedTypes.insert(tokens[at].str());
}

void TokenFilter::filterToken(unsigned at) {
  if (tokens.isKind(at, Token::Number)) {
    filterOctal(tokens, at, syntax);
  } else if (isTwoWordVector(tokens, at) && !syntax.edits[at].replacement) {
    syntax.constructs.push_back(at);
    syntax.edits[at].replacement =
        tokens[at] == "unsigned" ? "u" + tokens[at + 1].str() : tokens[at + 1].str();
    syntax.edits[at + 1].replacement = "";
  } else if (tokens[at].contains("fixed")) {
    noteFixedType(at);
  } else if (!syntax.edits.contains(at) || !syntax.edits[at].replacement) {
    filterCKeyword(tokens, at, isRestrictAName, syntax);
  }
}

BrookSyntax TokenFilter::run() {
  for (unsigned at = 0; at < tokens.size();) {
    const bool continuesName = tokens.isWord(at - 1) || tokens.is(at - 1, {"::", "*", ".", "->"});
    if (std::optional<KernelSpan> kernel = continuesName ? std::nullopt : findKernel(at)) {
      if (scopes.back() != Scope::Namespace)
        syntax.complaints.push_back({kernel->name, diag::err_kernel_scope});
      else if (tokens[statement] == "template")
        syntax.complaints.push_back({kernel->name, diag::err_kernel_template});
      // A malformed declaration before it may have reached into it.
      syntax.edits.erase(syntax.edits.lower_bound(at), syntax.edits.lower_bound(kernel->end));
      kernel->space = spaces.back();
      syntax.kernels.push_back(*kernel);
      syntax.constructs.push_back(at);
      statement = at = kernel->end;
      continue;
    }
    filterDeclaration(at);
    filterToken(at);
    trackScope(at++);
  }
  for (const std::string &name : userFixedNames)
    syntax.fixedTypes.erase(name);
  syntax.ownVectors = findOwnVectors(tokens);
  return std::move(syntax);
}

/// Whether two tokens read better, and still lex apart, with nothing between them.
bool joins(char left, char right) {
  return StringRef("([ \n").contains(left) || StringRef(",;)] \n").contains(right) ||
         (right == '[' && (llvm::isAlnum(left) || left == ']'));
}

} // namespace

BrookSyntax filterTokens(llvm::ArrayRef<Token> tokens) { return TokenFilter(tokens).run(); }

std::string declareFixedTypes(const BrookSyntax &syntax) {
  std::string text;
  for (const std::string &name : syntax.fixedTypes)
    text += "using ::brook::abi::" + name + ";\n";
  return text;
}

std::string spell(llvm::ArrayRef<Token> tokens, const TokenEdits &edits, unsigned begin,
                  unsigned end) {
  std::string text;
  for (unsigned at = begin; at < end; ++at) {
    std::string piece = tokens[at].text.str();
    if (auto edit = edits.find(at); edit != edits.end())
      piece = edit->second.before + edit->second.replacement.value_or(piece) + edit->second.after;
    if (!text.empty() && !piece.empty() && !joins(text.back(), piece.front()))
      text += ' ';
    text += piece;
  }
  return text;
}

} // namespace brookc::frontend
