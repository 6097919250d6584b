#include "Frontend/StreamDeclarations.h"

using llvm::StringRef;

namespace brookc::frontend {
namespace {

constexpr unsigned none = TokenView::none;
/// Keeps the search for a '>' linear on any input. Bracketed groups count once.
constexpr unsigned maxAngleTokens = 1024;

struct Specifiers {
  unsigned begin = 0, end = 0;
  unsigned typeBegin = none, typeEnd = none;
  unsigned body = none;       ///< The brace of a struct that is defined here.
  unsigned brookWord = none;  ///< `iter` or `out`.
  bool isBuiltinType = false; ///< So what follows is surely a declarator.
};

struct Declarator {
  unsigned name = none;
  unsigned parenthesis = none;        ///< The first of `(*s)<>`.
  unsigned open = none, close = none; ///< The angle brackets of a stream.
  unsigned initializer = none;        ///< The first token after `=`.
  unsigned end = 0;
  bool isPointer = false; ///< `*s<>`
  bool isArray = false;

  bool isNested() const { return parenthesis != none; }
};

/// What a declarator declares, in C++.
enum class Form { Plain, Typed, Handle, Iterator, IteratorReference };

class DeclarationFilter {
public:
  DeclarationFilter(const TokenView &tokens, DeclarationContext context, BrookSyntax &syntax)
      : tokens(tokens), context(context), syntax(syntax) {}

  void run(unsigned begin);

private:
  bool parseSpecifiers(unsigned at);
  unsigned skipTypeName(unsigned at) const;
  std::optional<Declarator> parseDeclarator(unsigned at);
  bool parseExtents(Declarator &declarator);

  bool has(StringRef modifier) const;
  Form formOf(const Declarator &declarator) const;
  bool createsStream(const Declarator &declarator) const;
  bool check(const Declarator &declarator);
  bool checkExtents(const Declarator &declarator);
  bool hasIteratorBounds(const Declarator &declarator) const;
  bool complain(unsigned at, diag::ID id, const Declarator &declarator, std::string detail = "");

  std::string elementType() const;
  std::string spellType(Form form) const;
  std::string spellSpecifiers(Form form) const;
  void editSpecifiers(Form form);
  void editDeclarator(const Declarator &declarator);
  void erase(unsigned begin, unsigned end);

  const TokenView &tokens;
  DeclarationContext context;
  BrookSyntax &syntax;
  Specifiers specifiers;
};

/// Skips a qualified name and its template arguments. Returns `none` if there is no name.
unsigned DeclarationFilter::skipTypeName(unsigned at) const {
  if (tokens.is(at, {"decltype", "typeof", "__typeof__"}) && tokens[at + 1] == "(")
    return tokens.skip(at + 1);
  at += tokens[at] == "::";
  for (;; ++at) {
    if (!tokens.isName(at++))
      return none;
    for (int depth = 0, budget = maxAngleTokens; tokens[at] == "<" || depth > 0;
         at = tokens.skip(at)) {
      if (tokens.is(at, {";", "{", "}", ")", ""}) || --budget == 0)
        return none;
      depth += (tokens[at] == "<") - (tokens[at] == ">") - 2 * (tokens[at] == ">>");
    }
    if (tokens[at] != "::")
      return at;
  }
}

bool DeclarationFilter::parseSpecifiers(unsigned at) {
  Specifiers &s = specifiers;
  s.begin = at;
  auto addToType = [&](unsigned end) {
    s.typeBegin = std::min(s.typeBegin, at);
    at = s.typeEnd = end;
  };
  auto precedesType = [&] {
    return tokens.isName(at) &&
           (tokens.isTypeKeyword(at + 1) || tokens.isModifier(at + 1) ||
            tokens[at + 1] == "struct" ||
            (tokens.isName(at + 1) && (tokens.isName(at + 2) || tokens[at + 2] == "(")));
  };
  for (;;) {
    // It would be from a header that was not found.
    const bool isUnknownMacro = s.typeBegin == none && tokens.isName(at) &&
                                !tokens.is(at, {"iter", "out"}) && tokens.isTypeKeyword(at + 1);
    if (tokens.isModifier(at) || isUnknownMacro) {
      ++at;
    } else if (tokens.isTypeKeyword(at)) {
      s.isBuiltinType = true;
      addToType(at + 1 + isTwoWordVector(tokens, at));
    } else if (s.typeBegin != none) {
      break;
    } else if (tokens.is(at, {"struct", "class", "union", "enum"})) {
      unsigned end = tokens[at + 1] == "{" ? at + 1 : skipTypeName(at + 1);
      if (end == none)
        return false;
      addToType(end);
      if (tokens[at] == "{")
        at = tokens.skip(s.body = at);
    } else if (tokens.is(at, {"iter", "out"}) && precedesType()) {
      s.brookWord = at++;

    } else if (tokens.isName(at) && ir::Type::named(tokens[at])) {
      s.isBuiltinType = true;
      addToType(at + 1);
    } else if (unsigned end = skipTypeName(at + (tokens[at] == "typename")); end != none) {
      addToType(end);
    } else {
      return false;
    }
  }
  s.end = at;
  return true;
}

std::optional<Declarator> DeclarationFilter::parseDeclarator(unsigned at) {
  Declarator d;
  for (; tokens.is(at, {"*", "&", "&&", "const", "volatile", "__restrict"}) ||
         (d.isPointer && tokens[at] == "restrict" && tokens.isWord(at + 1));
       ++at)
    d.isPointer = true;
  if (tokens[at] == "(" && tokens.is(at + 1, {"*", "&"})) {
    d.parenthesis = at;
    unsigned inner = at + 1;
    while (tokens.is(inner, {"*", "&", "const"}))
      ++inner;
    d.name = tokens.isName(inner) ? inner : none;
    at = tokens.skip(at);
  } else if (tokens.isName(at)) {
    while (tokens[at + 1] == "::" && tokens.isName(at + 2))
      at += 2;
    d.name = at++;
  } else if (context != DeclarationContext::Parameter) {
    return std::nullopt;
  }

  for (; tokens[at] == "["; at = tokens.skip(at))
    d.isArray = true;
  if (tokens[at] == "<") {
    d.open = at;
    if (!parseExtents(d))
      return std::nullopt;
    // In an argument list, `a * b<c>` is a product.
    if (d.isPointer && !specifiers.isBuiltinType && d.close > d.open + 1)
      return std::nullopt;
    at = d.close + 1;
    d.isArray |= tokens[at] == "[";
    if (tokens[d.close] == ">=")
      d.initializer = at;
    else if (tokens[at] == "=")
      d.initializer = at + 1;
  } else if (!tokens.is(at, {"=", "(", "{", ":", ",", ";"})) {
    return std::nullopt;
  }
  // The body of a function ends the search.
  for (; !tokens.is(at, {",", ";", ")", "]", "}", ""}); at = tokens.skip(at))
    if (tokens[at] == "{" && tokens.is(at - 1, {")", "const"}) && tokens[at - 2] != "]" &&
        !tokens.is(tokens.skip(at), {",", ";"}))
      return std::nullopt;
  d.end = at;
  return d;
}

/// Finds the '>'. The text may yet be a template's arguments, unless the type is a built-in one.
bool DeclarationFilter::parseExtents(Declarator &d) {
  const bool isCertain = specifiers.isBuiltinType && d.name != none && !d.isPointer;
  unsigned nested = 0, at = d.open + 1;
  for (unsigned budget = maxAngleTokens; budget > 0 && !tokens.is(at, {";", "{", "}", ")", ""});
       at = tokens.skip(at), --budget) {
    nested += tokens[at] == "<";
    if (tokens[at] == ">" && nested > 0 && tokens.is(at + 1, {"(", "::"})) {
      --nested; // As in static_cast<int>(n).
    } else if (tokens[at] == ">" || (tokens[at] == ">=" && tokens[at + 1] == "iter")) {
      d.close = at;
      if (tokens[at] == ">=" || tokens.is(at + 1, {";", ",", "=", ")", "["}))
        return true;
      if (isCertain && !tokens.is(at + 1, {"(", "::"}))
        complain(at, diag::err_stream_unended, d);
      return false;
    }
  }
  // `float(*p) < limit` is a comparison.
  if (isCertain && !d.isNested())
    complain(std::min(at, tokens.size() - 1), diag::err_stream_unclosed, d);
  return false;
}

bool DeclarationFilter::has(StringRef modifier) const {
  for (unsigned at = specifiers.begin; at < specifiers.end; at = tokens.skip(at))
    if (tokens[at] == modifier)
      return true;
  return false;
}

Form DeclarationFilter::formOf(const Declarator &d) const {
  if (d.open == none)
    return Form::Plain;
  const bool isParameter = context == DeclarationContext::Parameter;
  if (tokens[specifiers.brookWord] == "iter")
    return isParameter && !d.isNested() ? Form::IteratorReference : Form::Iterator;
  const bool isAlias = d.close == d.open + 1 && d.initializer != none;
  return isParameter || d.isNested() || isAlias || has("typedef") ? Form::Handle : Form::Typed;
}

bool DeclarationFilter::createsStream(const Declarator &d) const {
  const Form form = formOf(d);
  if ((form != Form::Typed && form != Form::Iterator) || d.isNested() || has("extern"))
    return false;
  return context != DeclarationContext::Member || (!has("static") && d.close > d.open + 1);
}

bool DeclarationFilter::complain(unsigned at, diag::ID id, const Declarator &d,
                                 std::string detail) {
  syntax.complaints.push_back({at, id, {tokens[d.name].str(), std::move(detail)}});
  return false;
}

bool DeclarationFilter::checkExtents(const Declarator &d) {
  if (d.close == d.open + 1)
    return complain(d.open, diag::err_stream_no_extents, d);
  unsigned rank = 0;
  bool hasTemplate = false;
  for (unsigned at = d.open + 1; at <= d.close; at = tokens.skip(at)) {
    hasTemplate |= at != d.close && tokens[at] == ">";
    if (at != d.close && tokens[at] != ",")
      continue;
    if (at - 1 == d.open || tokens[at - 1] == ",")
      return complain(at, diag::err_stream_empty_extent, d);
    ++rank;
  }
  return rank <= 4 || hasTemplate ||
         complain(d.open, diag::err_stream_rank, d, std::to_string(rank));
}

bool DeclarationFilter::hasIteratorBounds(const Declarator &d) const {
  if (tokens[d.initializer] != "iter" || tokens[d.initializer + 1] != "(" ||
      tokens.skip(d.initializer + 1) != d.end)
    return false;
  unsigned commas = 0;
  for (unsigned at = d.initializer + 2; at < d.end; at = tokens.skip(at))
    commas += tokens[at] == ",";
  return commas == 1;
}

bool DeclarationFilter::check(const Declarator &d) {
  if (d.isPointer)
    return complain(d.open, diag::err_stream_of_pointers, d);
  if (d.isArray)
    return complain(d.open, diag::err_stream_array, d);
  if (has("typedef") && d.close > d.open + 1)
    return complain(d.open, diag::err_stream_typedef, d);
  if (specifiers.body == specifiers.typeBegin + 1)
    return complain(specifiers.typeBegin, diag::err_stream_unnamed_element, d);
  if (!createsStream(d))
    return true;
  if (!checkExtents(d))
    return false;
  if (formOf(d) == Form::Typed)
    return d.initializer == none || complain(d.initializer - 1, diag::err_stream_initializer, d);
  if (std::optional<ir::Type> type = ir::Type::named(tokens[specifiers.typeBegin]);
      specifiers.isBuiltinType && (!type || type->scalar != ir::Scalar::Float))
    return complain(specifiers.typeBegin, diag::err_iter_element, d);
  return hasIteratorBounds(d) || complain(d.name, diag::err_iter_bounds, d);
}

std::string DeclarationFilter::elementType() const {
  if (unsigned at = specifiers.typeBegin; isTwoWordVector(tokens, at))
    return (tokens[at] == "unsigned" ? "u" : "") + tokens[at + 1].str();
  std::string text;
  for (unsigned at = specifiers.typeBegin; at < specifiers.typeEnd; ++at)
    if (!tokens.isModifier(at))
      text += (text.empty() ? "" : " ") + tokens[at].str();
  return text;
}

std::string DeclarationFilter::spellType(Form form) const {
  switch (form) {
  case Form::Plain:
    return elementType();
  case Form::Typed:
    return "::brook::Stream<" + elementType() + ">";
  case Form::Handle:
    return "::brook::stream";
  case Form::Iterator:
    return "::brook::iter";
  case Form::IteratorReference:
    return has("const") ? "::brook::iter &" : "const ::brook::iter &";
  }
  llvm_unreachable("unknown form");
}

std::string DeclarationFilter::spellSpecifiers(Form form) const {
  std::string text;
  for (unsigned at = specifiers.begin; at < specifiers.end; at = tokens.skip(at))
    if (tokens.isModifier(at))
      text += tokens[at].str() + " ";
  return text + spellType(form) + " ";
}

void DeclarationFilter::erase(unsigned begin, unsigned end) {
  for (unsigned at = begin; at < end; ++at)
    syntax.edits[at].replacement = "";
}

void DeclarationFilter::editSpecifiers(Form form) {
  const Specifiers &s = specifiers;
  if (s.brookWord != none)
    erase(s.brookWord, s.brookWord + 1);
  if (form == Form::Plain)
    return;
  if (s.body != none) {
    // The struct becomes a declaration of its own.
    erase(s.begin, s.typeBegin);
    erase(tokens.skip(s.body), s.end);
    syntax.edits[tokens.skip(s.body) - 1].after = "; " + spellSpecifiers(form);
  } else if (form == Form::Typed) {
    // The type stays as written, which may be a macro.
    syntax.edits[s.typeBegin].before = "::brook::Stream<";
    syntax.edits[s.typeEnd - 1].after = ">";
  } else {
    erase(s.typeBegin, s.typeEnd);
    syntax.edits[s.typeBegin].replacement = spellType(form);
  }
}

void DeclarationFilter::editDeclarator(const Declarator &d) {
  if (!createsStream(d)) {
    // Compilers warn about parentheses that are no longer needed.
    if (d.isNested()) {
      erase(d.parenthesis, d.parenthesis + 1);
      erase(d.open - 1, d.open);
    }
    erase(d.open, d.close + 1);
    return;
  }
  syntax.streams.push_back({specifiers.typeEnd - 1, d.name});
  if (formOf(d) == Form::Typed) {
    syntax.edits[d.open].replacement = "{::brook::abi::shape(";
    syntax.edits[d.close].replacement = ")}";
    return;
  }
  syntax.edits[d.open].replacement =
      "{::brook::abi::iterate<" + elementType() + ">(::brook::abi::shape(";
  erase(d.close, d.initializer + 2);
  syntax.edits[d.close].replacement = "),";
  syntax.edits[d.end - 1].after = "}";
}

void DeclarationFilter::run(unsigned begin) {
  if (!parseSpecifiers(begin))
    return;
  llvm::SmallVector<Declarator> declarators;
  for (unsigned at = specifiers.end;; at = declarators.back().end + 1) {
    std::optional<Declarator> declarator = parseDeclarator(at);
    if (!declarator)
      return;
    declarators.push_back(*declarator);
    if (context == DeclarationContext::Parameter || tokens[declarator->end] != ",")
      break;
  }
  auto streams = llvm::make_filter_range(declarators, [](auto &d) { return d.open != none; });
  const unsigned end = declarators.back().end;
  const bool isEnded = context == DeclarationContext::Parameter ? tokens.is(end, {",", ")"})
                       : context == DeclarationContext::Header  ? tokens.is(end, {";", ")"})
                                                                : tokens[end] == ";";
  if (streams.empty() || !isEnded)
    return;
  syntax.constructs.push_back(begin);
  if (llvm::count_if(streams, [&](const Declarator &d) { return !check(d); }) > 0)
    return;

  if (tokens[specifiers.brookWord] == "out")
    complain(specifiers.brookWord, diag::warn_host_output, declarators.front());
  editSpecifiers(formOf(declarators.front()));
  for (auto [previous, next] : llvm::zip(declarators, llvm::drop_begin(declarators))) {
    if (formOf(previous) == formOf(next))
      continue;
    if (context == DeclarationContext::Header)
      complain(previous.end, diag::err_stream_shares_header, *streams.begin());
    else
      syntax.edits[previous.end].replacement = "; " + spellSpecifiers(formOf(next));
  }
  for (const Declarator &stream : streams)
    editDeclarator(stream);
}

} // namespace

void filterStreamDeclaration(const TokenView &tokens, unsigned begin, DeclarationContext context,
                             BrookSyntax &syntax) {
  if (tokens.isWord(begin) || tokens[begin] == "::")
    DeclarationFilter(tokens, context, syntax).run(begin);
}

bool isTwoWordVector(const TokenView &tokens, unsigned at) {
  if (!tokens.is(at, {"unsigned", "signed"}) || tokens.is(at + 2, {"=", ";"}))
    return false;
  std::optional<ir::Type> type = ir::Type::named(tokens[at + 1]);
  return type && type->isVector() && type->isInteger() && type->isSigned();
}

} // namespace brookc::frontend
