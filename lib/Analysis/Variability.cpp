#include "Analysis/Variability.h"

#include "Frontend/SourceText.h"

#include "clang/AST/StmtCXX.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Lex/Preprocessor.h"

using namespace clang;

namespace brookc::analysis {
namespace {

using Trait = MacroGraph::Trait;

constexpr StringRef pastesNames = "may paste other names when it is compiled";

/// File locations compare by their offsets, and those of one file are contiguous.
bool contains(SourceRange range, SourceLocation location) {
  return range.getBegin() <= location && location <= range.getEnd();
}

/// The tokens as written from `start` on, up to the first for which `ends` holds.
std::vector<Token> lexRaw(const ASTContext &ast, SourceLocation start,
                          llvm::function_ref<bool(const Token &)> ends) {
  const SourceManager &sources = ast.getSourceManager();
  const auto [file, offset] = sources.getDecomposedLoc(start);
  const StringRef text = sources.getBufferData(file);
  Lexer lexer(sources.getLocForStartOfFile(file), ast.getLangOpts(), text.begin(),
              text.begin() + offset, text.end());
  std::vector<Token> tokens;
  Token token;
  for (lexer.LexFromRawLexer(token); token.isNot(tok::eof) && (tokens.empty() || !ends(token));
       lexer.LexFromRawLexer(token))
    tokens.push_back(token);
  return tokens;
}

std::vector<Token> lexDirective(const ASTContext &ast, SourceLocation hash) {
  return lexRaw(ast, hash, [](const Token &token) { return token.isAtStartOfLine(); });
}

StringRef wordOf(ArrayRef<Token> line, unsigned index) {
  return index < line.size() ? nameOf(line[index]) : "";
}

/// The index of the parenthesis that closes `tokens[open]`, or of the last token.
std::size_t closingParenthesis(ArrayRef<Token> tokens, std::size_t open) {
  int depth = 0;
  for (std::size_t i = open; i < tokens.size(); ++i) {
    depth += tokens[i].is(tok::l_paren) - tokens[i].is(tok::r_paren);
    if (depth == 0)
      return i;
  }
  return tokens.size() - 1;
}

bool leavesOrIsTarget(const Stmt &stmt) {
  const auto *call = dyn_cast<CallExpr>(&stmt);
  return isa<ReturnStmt, CXXThrowExpr, LabelStmt>(stmt) ||
         (call && call->getDirectCallee() && call->getDirectCallee()->isNoReturn());
}

} // namespace

bool Variability::accompanies(SourceLocation inner, SourceLocation outer) const {
  return llvm::all_of(optionalText, [&](SourceRange range) {
    return !contains(range, sources.getExpansionLoc(inner)) ||
           contains(range, sources.getExpansionLoc(outer));
  });
}

bool Variability::hasDirectiveBetween(SourceLocation first, SourceLocation last) const {
  const auto next = llvm::lower_bound(directives, sources.getExpansionLoc(first));
  return next != directives.end() && *next < sources.getExpansionLoc(last);
}

bool Variability::mayExpandDifferently(SourceRange range) const {
  const CharSourceRange text = sources.getExpansionRange(range);
  const auto next = llvm::lower_bound(codeMacros, text.getBegin());
  return next != codeMacros.end() && *next <= text.getEnd();
}

bool Variability::followsPragma(SourceLocation location) const {
  return afterPragmas.contains(sources.getExpansionLoc(location));
}

/// Reads a body's tokens as they are written.
class VariabilityFinder::BodyScan {
public:
  BodyScan(const VariabilityFinder &finder, const Stmt &body, SourceRange range,
           Variability &variability)
      : finder(finder), body(body), variability(variability),
        tokens(lexRaw(finder.program.ast, range.getBegin(),
                      [&](const Token &token) { return range.getEnd() < token.getLocation(); })) {}

  void run() {
    for (std::size_t i = 0; i < tokens.size(); ++i)
      i = tokens[i].is(tok::hash) && tokens[i].isAtStartOfLine() ? readDirective(i) : readToken(i);
    if (!arms.empty())
      distrustFlow();
    readAST(body);
    if ((traits & Trait::Pastes) && (traits & Trait::Conditional))
      variability.obstacle = pastesNames;
  }

private:
  struct Arm {
    SourceLocation start;
    int depth;
  };

  void distrustFlow() {
    variability.obstacle = "has control flow that depends on the preprocessor";
  }

  /// An arm must hold whole statements, and stand where a statement can be left out.
  void readConditional(StringRef word, SourceLocation location) {
    const bool opens = word.starts_with("if");
    if (!previous->isOneOf(tok::semi, tok::l_brace, tok::r_brace, tok::colon) || parentheses != 0 ||
        (!opens && (arms.empty() || arms.back().depth != depth)))
      distrustFlow();
    if (!opens && !arms.empty())
      variability.optionalText.emplace_back(arms.pop_back_val().start, location);
    if (word != "endif")
      arms.push_back({location, depth});
  }

  /// Each `read` function returns the index of the last token that it used.
  std::size_t readDirective(std::size_t hash) {
    std::size_t end = hash + 1;
    while (end < tokens.size() && !tokens[end].isAtStartOfLine())
      ++end;
    const ArrayRef<Token> line = ArrayRef(tokens).slice(hash, end - hash);
    const StringRef word = wordOf(line, 1);
    variability.directives.push_back(line[0].getLocation());
    if (word.starts_with("if") || word.starts_with("el") || word == "endif")
      readConditional(word, line[0].getLocation());
    else if (word.starts_with("include") || word == "import")
      variability.obstacle = "has an #include";
    else if (word == "pragma" && llvm::is_contained({"omp", "acc"}, wordOf(line, 2)))
      variability.obstacle = "has a parallel #pragma";
    isAfterPragma |= word == "pragma";
    isAfterDirective = true;
    return end - 1;
  }

  void readMacroUse(std::size_t first) {
    const bool hasArguments = first + 1 < tokens.size() && tokens[first + 1].is(tok::l_paren);
    const std::size_t last = hasArguments ? closingParenthesis(tokens, first + 1) : first;
    variability.optionalText.emplace_back(tokens[first].getLocation(), tokens[last].getLocation());
    unsigned used = 0;
    for (const Token &token : ArrayRef(tokens).slice(first, last - first + 1)) {
      used |= finder.macros.traitsOf(nameOf(token));
      variability.hiddenNames.insert(nameOf(token));
    }
    const bool endsStatement = last + 1 < tokens.size() && tokens[last + 1].is(tok::semi);
    if ((used & Trait::Jumps) || ((used & Trait::Controls) && !endsStatement))
      distrustFlow();
    if (used & Trait::NamesCode)
      variability.codeMacros.push_back(tokens[first].getLocation());
  }

  std::size_t readToken(std::size_t index) {
    const Token &token = tokens[index];
    const StringRef name = nameOf(token);
    const unsigned own = finder.macros.traitsOf(name);
    depth += token.is(tok::l_brace) - token.is(tok::r_brace);
    parentheses += token.is(tok::l_paren) - token.is(tok::r_paren);
    if (!arms.empty() && (depth < arms.back().depth || (own & Trait::Jumps)))
      distrustFlow();
    if (name == "_Pragma" || (isAfterDirective && name == "else"))
      distrustFlow();
    if (name.ends_with("setjmp"))
      variability.obstacle = "calls setjmp";
    if (own & Trait::Varies)
      readMacroUse(index);
    traits |= own;
    if (isAfterPragma)
      variability.afterPragmas.insert(token.getLocation());
    isAfterPragma = isAfterDirective = false;
    previous = &token;
    return index;
  }

  void readAST(const Stmt &stmt) {
    if (isa<RecoveryExpr>(stmt))
      variability.obstacle = "has an error in its host code";
    if (leavesOrIsTarget(stmt) &&
        !variability.accompanies(stmt.getBeginLoc(), body.getBeginLoc()) &&
        !finder.sources.isInSystemMacro(stmt.getBeginLoc()))
      distrustFlow();
    for (const Stmt *child : stmt.children())
      if (child)
        readAST(*child);
  }

  const VariabilityFinder &finder;
  const Stmt &body;
  Variability &variability;
  const std::vector<Token> tokens;

  const Token *previous = tokens.data();
  bool isAfterDirective = false, isAfterPragma = false;
  int depth = 0, parentheses = 0;
  SmallVector<Arm> arms;
  unsigned traits = 0; ///< Of all the tokens.
};

VariabilityFinder::VariabilityFinder(const frontend::Program &program)
    : program(program), sources(program.ast.getSourceManager()),
      macros(program.ast.Idents, program.ast.getLangOpts()) {
  readDirectives();
  addSystemMacros();
  macros.propagateTraits();
  hiddenAnywhere = macros.macrosWith(Trait::Varies);
  for (const frontend::HiddenName &hidden : program.hiddenNames)
    hiddenAnywhere.insert(hidden.name);
  macros.close(hiddenAnywhere);
  for (const auto &[id, file] : program.text.files)
    for (const frontend::Directive &directive : file.directives)
      hasUnreadHeader |= directive.header.starts_with("\"") && !directive.file;
}

void VariabilityFinder::readDirectives() {
  std::vector<SourceLocation> hashes = program.directives;
  llvm::sort(hashes);
  SmallVector<SourceLocation> open; // An include guard has no location here.
  const auto isUnderIf = [&] {
    return llvm::any_of(open, [](SourceLocation start) { return start.isValid(); });
  };
  for (auto [index, hash] : llvm::enumerate(hashes)) {
    const std::vector<Token> line = lexDirective(program.ast, hash);
    const StringRef word = wordOf(line, 1);
    if (word == "ifndef" && index + 1 < hashes.size() && !sources.isInMainFile(hash) &&
        open.empty()) {
      const std::vector<Token> next = lexDirective(program.ast, hashes[index + 1]);
      const bool isGuard =
          next.size() == 3 && wordOf(next, 1) == "define" && wordOf(next, 2) == wordOf(line, 2);
      open.push_back(isGuard ? SourceLocation() : hash);
    } else if (word.starts_with("if")) {
      open.push_back(hash);
    } else if (word == "endif" && !open.empty()) {
      if (const SourceLocation start = open.pop_back_val(); start.isValid())
        conditionalText.emplace_back(start, hash);
    } else if ((word == "define" || word == "undef") && line.size() > 2) {
      addDefinition(ArrayRef(line).drop_front(2), isUnderIf());
    }
  }
}

void VariabilityFinder::addDefinition(ArrayRef<Token> line, bool isConditional) {
  if (line.size() == 1 || line[1].isNot(tok::l_paren) || line[1].hasLeadingSpace())
    return macros.addDefinition(nameOf(line[0]), std::nullopt, line.drop_front(), isConditional);
  const std::size_t headSize = closingParenthesis(line, 1) + 1;
  const auto parameters = llvm::to_vector(llvm::map_range(line.slice(1, headSize - 1), nameOf));
  macros.addDefinition(nameOf(line[0]), parameters, line.drop_front(headSize), isConditional);
}

/// Those of the command line count as such.
void VariabilityFinder::addSystemMacros() {
  for (const auto &[name, state] : program.preprocessor.macros()) {
    const MacroInfo *macro = program.preprocessor.getMacroInfo(name);
    if (!macro || !sources.isInSystemHeader(macro->getDefinitionLoc()))
      continue;
    const auto parameters =
        llvm::to_vector(llvm::map_range(macro->params(), std::mem_fn(&IdentifierInfo::getName)));
    macros.addDefinition(name->getName(), parameters, macro->tokens(), false);
  }
}

Variability VariabilityFinder::inspect(const FunctionDecl &function) const {
  const Stmt &body = *function.getBody();
  const SourceRange range = sources.getExpansionRange(body.getSourceRange()).getAsRange();
  Variability variability(sources);
  if (!sources.isWrittenInSameFile(range.getBegin(), range.getEnd())) {
    variability.obstacle = "spans several files";
    return variability;
  }
  BodyScan(*this, body, range, variability).run();
  const SourceRange whole(sources.getExpansionLoc(function.getBeginLoc()), range.getEnd());
  for (auto hidden = llvm::partition_point(
           program.hiddenNames, [&](const auto &name) { return name.location < range.getBegin(); });
       hidden != program.hiddenNames.end() && hidden->location <= range.getEnd(); ++hidden) {
    variability.hiddenNames.insert(hidden->name);
    if (macros.traitsOf(hidden->name) & Trait::Pastes)
      variability.obstacle = pastesNames;
    else if (hasUnreadHeader)
      variability.obstacle = "has skipped text that may use the macros of an unread header";
  }
  macros.close(variability.hiddenNames);
  if (llvm::any_of(program.hostErrors,
                   [&](SourceLocation error) { return contains(whole, error); }))
    variability.obstacle = "has an error in its host code";
  return variability;
}

bool VariabilityFinder::isConditional(SourceLocation location) const {
  return llvm::any_of(conditionalText, [&](SourceRange range) {
    return contains(range, sources.getExpansionLoc(location));
  });
}

} // namespace brookc::analysis
